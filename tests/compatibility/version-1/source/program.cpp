// A program as its author wrote it against the C++ API of version 1. Its arguments are the plugin
// of plugin.cpp, and a folder that it may replace.
#include <algorithm>
#include <iostream>
#include <source_location>

#include <voxloom/cluster.hpp>
#include <voxloom/voxloom.hpp>

namespace {

namespace fs = std::filesystem;
using namespace voxloom;
using Floats = std::vector<float>;
using Lengths = std::vector<int64_t>;
using Names = std::vector<std::string>;
using Kind = Error::Kind;

int failures = 0;
std::string warnings;

void expect(bool holds, std::source_location place = std::source_location::current()) {
  if (!holds) {
    std::cerr << place.file_name() << ':' << place.line() << ": no longer holds\n";
    ++failures;
  }
}

bool throws(Kind kind, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.kind() == kind && *error.what() != '\0';
  }
  return false;
}

Floats floats_of(const Value& value) {
  const std::span<const float> pixels = std::get<Image>(value).pixels<float>();
  return {pixels.begin(), pixels.end()};
}

Image sample() {
  static constexpr std::array<float, 6> pixels = {0, 1, 4, 2, 0, 6};
  const Geometry geometry = {.spacing = {0.5, 2, 1},
                             .origin = {10, 20, 0},
                             .direction = {1, 0, 0, 0, 1, 0, 0, 0, 1},
                             .unit = "um",
                             .time_step = 0};
  return Image::copy({.type = PixelType::float32,
                      .shape = {2, 3},
                      .axes = "yx",
                      .geometry = geometry,
                      .color = false},
                     pixels.data());
}

Options options_for(const fs::path& plugin, const fs::path& folder) {
  const auto loop = [](int count, const std::function<void(int)>& task) {
    for (int index = 0; index < count; ++index) {
      task(index);
    }
  };
  return {
      .device = "cpu",
      .plugin_paths = {plugin},
      .threads = 2,
      .threading = "",
      .executor = {.workers = 2, .parallel_for = loop},
      .memory = parse_size("64M"),
      .scratch_folder = folder,
      .cache_folder = folder / "cache",
      .project_folder = folder,
      .fallback = true,
      .fuse = true,
      .log = [](LogLevel level,
                const std::string& text) { warnings += level == LogLevel::warning ? text : ""; },
      .guard_memory = false,
      .only_plugin_paths = false};
}

void describe(const Context& context, const Options& options) {
  const std::vector<Setting> settings = effective_settings(options);
  const auto setting = std::ranges::find(settings, "device", &Setting::name);
  expect(setting->value == "cpu" && setting->origin == "option" && !version().empty());
  const ThreadingInfo threading = context.threading();
  expect(threading.layer == "custom" && threading.threads == 2 && !threading.available.empty());

  const Device device = context.device("cpu");
  expect(device.id() == "cpu" && device.backend() == "cpu" && !device.is_gpu());
  expect(device.has_float64() && device.memory() > 0 && !device.holds(0));
  expect(!(device.name() + device.vendor() + device.driver() + device.uuid()).empty());
  const Device::Property property = device.properties().at(0);
  expect(!(property.section + property.name + property.value).empty());
  expect(context.devices().front().id() == "cpu" && context.absent_backends().contains("old"));
  expect(throws(Kind::unsupported, [&] { device.wait_for_stream(0); }));
  expect(throws(Kind::unsupported, [&] { Image::wrap(sample().info(), device, 64, nullptr); }));
  expect(throws(Kind::usage, [&] { std::ignore = sample().device_address(); }));

  const OperationInfo scale = context.operation("old_scale");
  expect(std::ranges::count(context.operations(), scale.name, &OperationInfo::name) == 1);
  expect(scale.plugin == "old_source" && scale.summary == "Scales." && !scale.help.empty());
  const PortInfo& port = scale.inputs.at(0);
  expect(port.name == "image" && port.kind == "image" && port.help.empty() && !port.optional);
  const ParameterInfo& factor = scale.parameters.at(0);
  expect(factor.name == "factor" && factor.type == "number" && factor.help == "Any.");
  expect(factor.unit == "times" && factor.default_value == "3" && !factor.required);
  expect(factor.minimum == 0 && factor.maximum == 9 && scale.outputs.size() == 1);
  expect(scale.parameters.at(1).choices == Names{"a", "b"});

  const PluginInfo plugin = context.plugins().at(0);
  expect(plugin.file == options.plugin_paths[0] && plugin.name == "old_source");
  expect(plugin.version == "1.2.3" && plugin.rejection.empty() && plugin.operations.size() == 7);
  expect(plugin.backends == Names{"old"} && plugin.formats == Names{"old"});
  const FormatInfo format = context.formats().at(0);
  expect(format.name == "old" && format.summary == "Bytes." && format.extensions == Names{".old"});
  expect(format.reads_images && format.writes_images && !format.writes_tables && !format.lossy);
  expect(format.read_options == Names{"skip"} && format.write_options == Names{"tone"});
}

void use_plugin(const Context& context, const fs::path& folder) {
  const auto applied = [&](const std::string& name, const Parameters& parameters = {}) {
    return context.apply(name, {sample()}, parameters);
  };
  expect(floats_of(applied("old_twice")) == Floats{0, 9, 36, 18, 0, 54});
  expect(floats_of(applied("old_box_sum", {{"radius", "1"}, {"border", "constant"}})) ==
         Floats{3, 13, 11, 3, 13, 11});
  expect(floats_of(applied("old_bend")) == Floats{0.75, 0.5, -0.25, 1.5, 2, 0.5});
  expect(floats_of(applied("old_add", {{"value", "5"}})) == Floats{10, 11, 14, 12, 10, 16});
  expect(throws(Kind::usage, [&] { applied("old_add", {{"value", "13"}}); }));
  const Table counted = std::get<Table>(applied("old_count"));
  expect(counted.numbers("count").at(0) == 4 && counted.numbers("reach").at(0) == 2);

  const Table table({Table::Column{.name = "size", .values = Table::Numbers{2, 3}},
                     {"name", Table::Texts{"a", "b"}}});
  expect(table.row_count() == 2 && table.columns().size() == 2 && table.texts("name")[1] == "b");
  const Results weighed =
      context.run(Pipeline::single("old_weigh", 1, {{"column", "size"}, {"code", "size + 1"}}), {},
                  {.tables = {{"input1", table}}});
  expect(std::get<Table>(weighed.at("result")).numbers("value").at(0) == 18);

  static constexpr std::array<uint8_t, 4> bytes = {5, 6, 7, 8};
  context.write(Image::wrap({pixel_type_of<uint8_t>, {2, 2}, "yx", {}, false}, bytes.data()),
                folder / "a.old#tone=loud");
  expect(warnings.find("it flattens yx") != std::string::npos);
  context.convert(folder / "a.old#skip=1", folder / "b.npy");
  expect(context.describe(folder / "b.npy").shape == Lengths{3});
  const Image read = context.read(folder / "b.npy").copy_to(context.device("cpu"));
  expect(read.pixel_count() == 3 && *static_cast<const uint8_t*>(read.data()) == 6);
  expect(read.device().empty() && to_string(read.info().type) == "uint8");
  expect(throws(Kind::file, [&] { std::ignore = context.read(folder / "absent.old"); }));
}

int negate(const float* image, float* result, int64_t width, int64_t height, int64_t depth) {
  std::transform(image, image + width * height * depth, result, std::negate());
  return 0;
}

void run_in_memory(Context context) {
  context.select_device("cpu");
  context.define("opposite", Function::from_c(negate));
  context.define("same", {.body = [](const std::vector<Image>& inputs) { return inputs[0]; },
                          .input_count = 1,
                          .input_type = PixelType::int16,
                          .result_type = PixelType::float32,
                          .halo = {{0, 0, 0}}});
  expect(floats_of(context.apply("opposite", {sample()})) == Floats{0, -1, -4, -2, 0, -6});
  Pipeline pipeline;
  pipeline.add_input("a").add_step("same").add_step("old_scale", {{"id", "b"}});
  pipeline.add_output("a").add_output("b").remove_output("a");
  expect(pipeline.inputs() == Names{"a"} && pipeline.outputs() == Names{"b"});

  const Regions regions = {{"b", Region{.start = {1, 1}, .shape = {1, 2}}}};
  const Outline outline = context.outline(pipeline, {{"a", sample().info()}}, regions);
  expect(outline.images.at("b").axes == "yx" && outline.tables.empty());
  expect(outline.needed.at("a").shape == Lengths{1, 2});
  const Floats row = {2, 0, 6};
  const Inputs inputs = {{"a", Image::wrap({PixelType::float32, {1, 3}}, row.data(), nullptr)}};
  std::stop_source stop;
  const RunOptions options = {.stop = stop.get_token(),
                              .on_progress = [](double share) { expect(share < 1); },
                              .regions = regions,
                              .parts = {{"a", Part{.whole = sample().info(), .start = {1, 0}}}},
                              .tables = {},
                              .device = "cpu",
                              .detach = true};
  const Value result =
      context.run(unpack_pipeline(pack_pipeline(pipeline)), inputs, options).at("b");
  expect(floats_of(result) == Floats{0, 18});
  expect(std::get<Image>(result).info().geometry.origin == std::array{10.5, 22.0, 0.0});
  expect(!context.explain(pipeline, inputs, options).stages.empty());
  stop.request_stop();
  expect(throws(Kind::cancelled, [&] { std::ignore = context.run(pipeline, inputs, options); }));
}

void explain(const Context& context, const Pipeline& pipeline) {
  const Explanation plan = context.explain(pipeline);
  const Explanation::Stage& stage = plan.stages.at(0);
  expect(stage.steps == Names{"b"} && stage.parts == Names{"b"} && stage.operation.empty());
  expect(stage.device == "cpu" && stage.sharing_devices.empty() && stage.reads.size() == 1);
  expect(stage.tiles == 1 && stage.tile_shape == Lengths{2, 3} && stage.working_bytes >= 0);
  expect(stage.notes.empty() && !stage.instructions.empty() && !stage.source.empty());
  for (const Explanation::Transfer& transfer : stage.transfers) {
    expect(!transfer.value.empty() && transfer.from != transfer.to && transfer.bytes == 24);
  }
  const Explanation::Value& made = plan.values.at(stage.makes.at(0));
  expect(made.name == "b" && made.kind == "image" && !made.info.color && made.bytes == 24);
  expect(!made.home.empty() && made.outputs == Names{"b"});
  expect(plan.peak_bytes.contains("cpu") && plan.notes.empty());

  const Benchmark times = context.bench(pipeline, 1);
  expect(times.device == "cpu" && !times.device_name.empty() && times.copy_gb_s > 0);
  expect(times.first_ms > 0 && times.min_ms <= times.median_ms && times.host_ms > 0);
}

void run_from_files(const Context& context, const fs::path& folder) {
  context.write(sample(), folder / "in1.npy");
  Pipeline pipeline =
      Pipeline::parse("params: {k: 1}\ninputs: {a: }\nsteps: [{id: b, op: old_scale, factor: $k}]");
  pipeline.set_input("a", folder / "in{n}.npy").set_output("b", folder / "out{n}.npy");
  pipeline.set_parameter("k", "2");
  expect(context.check(pipeline).items.size() == 1);
  expect(throws(Kind::usage, [&] { Pipeline::load(folder / "absent.yaml"); }));
  expect(throws(Kind::usage, [&] {
    std::ignore = context.check(Pipeline(pipeline).set_manifest(folder / "absent.csv"));
  }));
  explain(context, pipeline);

  size_t calls = 0;
  const auto look = [&](size_t, const std::vector<Thumbnail>& all) {
    calls += !all.at(0).caption.empty() && all[0].picture.info().color ? 10 : 0;
  };
  const Report report = context.run_batch(
      pipeline, {.on_item = [&](const ItemReport&, size_t ended, size_t) { calls += ended; },
                 .stop = {},
                 .trace = true,
                 .record = true,
                 .resume = false,
                 .fail_fast = true,
                 .shard = 0,
                 .shard_count = 1,
                 .other_outputs = {},
                 .on_thumbnails = look,
                 .journal = folder / "journal"});
  expect(calls == 11 && report.errors.empty() && !report.pipeline.empty() && report.seconds > 0);
  const ItemReport& item = report.items.at(0);
  expect(item.wildcards.at("n") == "1" && item.inputs.at("a") == folder / "in1.npy");
  expect(item.status == ItemReport::Status::done && !item.cancelled && item.error.empty());
  expect(item.parameters.empty() && item.device == "cpu" && item.seconds > 0);
  expect(floats_of(context.read(item.outputs.at("b"))) == Floats{0, 2, 8, 4, 0, 12});
  const Span& span = report.spans.at(0);
  expect(!span.name.empty() && !span.kind.empty() && span.device == "cpu" && span.queue >= 0);
  expect(span.start_ms >= 0 && span.duration_ms >= 0 && span.bytes >= 0);
  expect(context.run_batch(pipeline, {.resume = true}).items.at(0).status ==
         ItemReport::Status::skipped);

  Coordinator coordinator(context, pipeline.set_parameter("k", "1"), BatchOptions(),
                          {.tiles = false, .least_tiles = 1, .memory = 0, .shared_folder = folder});
  const Worker worker(context, std::stop_token());
  while (const std::optional<Task> task = coordinator.next()) {
    coordinator.end({.name = task->name, .bytes = task->bytes}, worker.run(task->bytes));
    coordinator.give_up(*task, "too late to count");
  }
  expect(coordinator.finish().items.at(0).status != ItemReport::Status::failed);
  expect(floats_of(context.read(folder / "out1.npy")) == floats_of(sample()));
}

}  // namespace

int main(int count, char** words) try {
  if (count != 3) {
    throw Error(Kind::usage, "give the plugin and a folder");
  }
  const fs::path folder = words[2];
  fs::remove_all(folder);
  fs::create_directories(folder);
  const Options options = options_for(words[1], folder);
  const Context context(options);
  describe(context, options);
  use_plugin(context, folder);
  run_in_memory(context);
  run_from_files(context, folder);
  return failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
