// A plugin as its author wrote it against the C++ SDK of version 1. program.cpp runs it.
#include <filesystem>
#include <fstream>

#include <voxloom/sdk/backend.hpp>
#include <voxloom/sdk/connectivity.hpp>
#include <voxloom/sdk/format.hpp>
#include <voxloom/sdk/labels.hpp>
#include <voxloom/sdk/line_filter.hpp>
#include <voxloom/sdk/passes.hpp>
#include <voxloom/sdk/plugin.hpp>
#include <voxloom/sdk/table.hpp>

#include "count.kernel.h"
#include "slope.kernel.h"

// A backend that finds no device.
struct Adapter {
  vx_device_info info = vx::sized<vx_device_info>();
};
void report_properties(const Adapter&, const vx_property_sink*) {}
struct vx_driver {
  explicit vx_driver(const vx_host*) {}
  std::vector<Adapter> adapters;
};
struct vx_device {
  explicit vx_device(const Adapter&) {}
};
struct vx_buffer {
  vx_buffer(vx_device&, uint32_t, uint64_t) {}
  vx_buffer(vx_device& device, vx::Adopted adopted) : vx_buffer(device, 0, adopted.bytes) {
    address = adopted.native;
  }
  [[nodiscard]] void* data() const { return address; }
  void* address = nullptr;
};
struct vx_event {
  static void wait(uint64_t*) {}
};
struct vx_queue {
  explicit vx_queue(vx_device&) {}
  static void copy(const vx_copy&) {}
  static void fill(vx_buffer&, uint64_t, uint64_t, uint32_t) {}
  static vx_event record() { return {}; }
  static void follow(vx_event&) {}
};
struct vx_program {
  vx_program(vx_device&, const vx_program_source&, vx_bytes) {}
  static void save(const vx_bytes_sink*) {}
  static void launch(vx_queue&, const vx_slot_value* const*, const uint32_t*) {}
};

namespace {

constexpr vx_image_info blank = vx::blank_info(vx::type_named("int16"));
static_assert(vx::byte_count(blank) == 2 && vx::spatial_rank(blank) == 1);
static_assert(vx::has_axis(blank, VX_X) &&
              vx::same_region(vx::whole(blank), {{}, {1, 1, 1, 1, 1}}));
static_assert(vx::is_type(VX_INT8) && vx::is_signed(VX_INT8) && !vx::is_float(VX_INT8));
static_assert(vx::real_type(VX_INT32) == vx::type_of<double> && vx::type_bytes(VX_UINT16) == 2);
static_assert(vx::border_index(-1, 5, VX_BORDER_MIRROR) == 1 && vx::round_up(5, 4) == 8);
static_assert(vx::millimetres(VX_UNIT_UM) == 1e-3 && vx::axis_letters[VX_T] == 't');

void to_float(const vx::Step&, vx::Outputs outputs) { outputs[0]->type = VX_FLOAT32; }

struct BoxSum {
  std::array<int64_t, 3> radius;
  uint32_t border;
  int64_t planes_at_once = 2;

  void across(int axis, const float* const* rows, std::span<float* const> results,
              int64_t count) const {
    for (size_t row = 0; row < results.size(); ++row) {
      std::fill_n(results[row], count, 0.0F);
      for (int64_t tap = 0; tap <= 2 * radius[axis]; ++tap) {
        std::transform(results[row], results[row] + count, rows[row + tap], results[row],
                       std::plus());
      }
    }
  }
  void along(const float* line, float* result, int64_t count) const {
    for (int64_t x = 0; x < count; ++x) {
      result[x] = std::reduce(line + x, line + x + 2 * radius[VX_X] + 1);
    }
  }
};

vx::Operation box_sum() {
  return {.name = "old_box_sum",
          .summary = "Sums a box.",
          .help = "In float32.",
          .inputs = {{.name = "image", .help = "Any.", .kind = VX_VALUE_IMAGE, .flags = 0}},
          .outputs = {{"result", "The sums.", VX_VALUE_IMAGE, 0}},
          .parameters = {vx::radius_parameter(), vx::border_parameter()},
          .flags = VX_OPERATION_NATIVE | VX_OPERATION_READS_ROWS,
          .infer = to_float,
          .expression = nullptr,
          .expansion = nullptr,
          .expand = nullptr,
          .tiling = VX_TILING_LOCAL,
          .input_region =
              [](const vx::Step& step, uint32_t, const vx_region& region) {
                const vx::Needed needed =
                    vx::with_halo(region, step.per_axis<int64_t>("radius"), step.choice("border"));
                return vx::Needed{.region = needed.region, .periodic = needed.periodic};
              },
          .line_axes = nullptr,
          .scratch_bytes = [](const vx::Step&, const vx_device_info&, const vx_region&) -> int64_t {
            return 0;
          },
          .cost = vx::fixed_cost<3>,
          .partial = nullptr,
          .merge = nullptr,
          .run =
              [](const vx::Call& call) {
                const BoxSum filter = {call.per_axis<int64_t>("radius"), call.choice("border")};
                vx::LineFilter<float, BoxSum>::run(call, filter);
              },
          .data = nullptr};
}

/// The slope of the slope, along x.
void bend(const vx::Call& call) {
  vx::Passes passes(call, VX_FLOAT32);
  const int64_t rows = passes.layers(VX_X);
  for (const bool last : {false, true}) {
    const vx::Grid grid = {.threads = {passes.length_out(VX_X), rows, 1},
                           .group = vx::voxel_grid(call.region()).group};
    const vx::Bindings shape = {{"width", passes.length_out(VX_X)}, {"rows", rows}};
    passes.launch(slope_kernel, grid,
                  shape + vx::Bindings{{"source_width", passes.length_in(VX_X)},
                                       {"margin", passes.shift(VX_X)}},
                  {VX_X}, last);
  }
}

void count_positive(const vx::Call& call, const vx::StateWriter& state) {
  const vx::Scratch<uint32_t> counts = call.upload(std::vector<uint32_t>(3));
  counts.fill(0);
  call.launch(count_kernel, vx::line_grid(counts.size(), 32),
              {{"count", vx::element_count(call.region())},
               {"threads", vx::scalar(counts.size())},
               {"source", vx::input(0)},
               {"counts", counts}});
  state.put(vx::neighbour_reach(call));
  state.put_array(counts.download());
}

void join_states(const vx::Step&, vx::States states, bool, const vx::StateWriter& merged) {
  for (const vx_bytes& state : states) {
    merged.put_state(state);
  }
}

void tabulate(const vx::Call& call) {
  int reach = 0;
  std::vector<uint32_t> totals(1);
  for (vx::StateReader reader(call.state()); !reader.done();) {
    reach = reader.get<int>();
    const std::span<const uint32_t> counts = reader.get_array<uint32_t>();
    totals[0] += std::reduce(counts.begin(), counts.end());
  }
  vx::TableBuilder table;
  table.add("count", totals, [](uint32_t total) { return total; });
  table.add("reach", totals, [&](uint32_t) { return reach; });
  table.set(call, 0);
}

/// The sum of a column times the formula.
void weigh(const vx::Call& call) {
  const vx_table& table = call.input_table(0);
  const std::span<const double> numbers = vx::numbers_of(table, call.argument("column").text);
  const std::vector<double> weights = call.evaluate(table);
  double sum = vx::find_column(table, "absent") == nullptr ? 0 : -1;
  for (const int64_t row : vx::rows_for(table, call.region())) {
    sum += numbers[row] * weights[row];
  }
  call.set_scalar(0, vx::converted(vx::scalar(sum), call.output().type));
}

void add_constant(const vx::Call& call) {
  if (!call.native() || !call.has("value") || call.number<int>("value") == 13) {
    throw vx::invalid(vx::text("not ", 13, " for ", vx::type_name(call.input().type)), "value");
  }
  const float value = vx::data_of<float>(call) * call.number<float>("value");
  const vx::Reader<float> reader = call.reader<float>(0);
  const vx::Writer<float> writer = call.writer<float>(0);
  const int64_t width = call.region().extent[VX_X];
  const vx::Rows<float> spare(2 * int64_t{vx::thread_count(call.host())}, width);
  vx::for_each_block(call, {width, 1, 1}, {1, 1, 1}, [&](const vx::Block& block, int64_t worker) {
    const int64_t first = vx::output_index(call, 0, block.first[VX_Y], block.last[VX_Z] - 1);
    const float* row = reader.read(first, block.length(VX_X), spare[2 * worker]);
    writer.write(first, width, spare[2 * worker + 1], [&](float* result) {
      vx::parallel_ranges(call.host(), width, 2, [&](int64_t begin, int64_t end, int) {
        std::transform(row + begin, row + end, result + begin, [&](float x) { return x + value; });
      });
    });
  });
  call.progress(1);
}

/// A line of bytes, after those that the option `skip` counts.
class Reader {
 public:
  Reader(const vx_host*, const vx::File& file, vx_image_info& info, const vx_sink*)
      : path_(file.path()), skip_(file.integer("skip", 0, 9).value_or(0)) {
    vx::set_axis(info, VX_X, vx::cast<int64_t>(std::filesystem::file_size(path_)) - skip_);
  }
  void read(const vx_region& region, void* pixels) {
    std::ifstream stream(path_, std::ios::binary);
    if (!stream.ignore(skip_).read(static_cast<char*>(pixels), vx::Runs(region, region).length())) {
      throw vx::file_error("it is cut short");
    }
  }
  static std::vector<std::filesystem::path> companions() { return {}; }

 private:
  std::string path_;
  int64_t skip_;
};

class Writer {
 public:
  static void check(const vx::File& file, const vx_image_info& info, const vx_sink* warnings) {
    if (vx::with_type(info.type, [](auto zero) { return sizeof(zero); }) != 1) {
      throw vx::Error(VX_ERROR_UNSUPPORTED, "it holds bytes");
    }
    if (file.option("tone") && file.choice("tone", {"quiet", "loud"}) == "loud") {
      vx::warn(warnings, "it flattens " + vx::axes_text(info));
    }
  }
  Writer(const vx_host*, const vx::File& file, const vx_image_info&) : stream_(file.path()) {}
  void write(const vx_region& region, const void* pixels) {
    stream_.write(static_cast<const char*>(pixels), vx::element_count(region));
  }
  void commit() { stream_.close(); }

 private:
  std::ofstream stream_;
};

}  // namespace

VX_PLUGIN("old_source", "1.2.3", plugin) {
  static constexpr float twice = 2;
  plugin.add(box_sum());
  plugin.add({.name = "old_scale",
              .summary = "Scales.",
              .help = "By a factor.",
              .parameters = {{.name = "factor",
                              .kind = VX_PARAMETER_NUMBER,
                              .help = "Any.",
                              .default_value = "3",
                              .choices = {},
                              .minimum = 0,
                              .maximum = 9,
                              .unit = "times",
                              .flags = 0},
                             {"mode", VX_PARAMETER_CHOICE, "", "a", {"a", "b"}, {}, {}, "", 0}},
              .expression = "image * $factor"});
  plugin.add({.name = "old_twice", .expansion = "[{op: old_scale}, {op: old_scale}]"});
  plugin.add({.name = "old_bend",
              .flags = vx::on_every_device,
              .infer = to_float,
              .tiling = VX_TILING_LINES,
              .line_axes = [](const vx::Step&) { return vx::axis_bit(VX_X); },
              .run = bend});
  vx::add_with_checked_labels(plugin, {.name = "old_count",
                                       .outputs = {{"result", "", VX_VALUE_TABLE}},
                                       .parameters = {vx::connectivity_parameter("edge")},
                                       .flags = vx::on_every_device,
                                       .tiling = VX_TILING_MERGE,
                                       .partial = count_positive,
                                       .merge = join_states,
                                       .run = tabulate});
  plugin.add({.name = "old_weigh",
              .inputs = {{"table", "", VX_VALUE_TABLE}},
              .outputs = {{"result", "", VX_VALUE_SCALAR}},
              .parameters = {{"column", VX_PARAMETER_TEXT}, {"code", VX_PARAMETER_FORMULA}},
              .flags = VX_OPERATION_NATIVE,
              .infer = to_float,
              .run = weigh});
  plugin.add({.name = "old_add",
              .parameters = {{"value", VX_PARAMETER_INTEGER}},
              .flags = VX_OPERATION_NATIVE,
              .run = add_constant,
              .data = &twice});

  static constexpr std::array<const char*, 2> extensions = {".old", nullptr};
  static constexpr std::array<const char*, 2> read_options = {"skip", nullptr};
  static constexpr std::array<const char*, 2> write_options = {"tone", nullptr};
  vx_format format = vx::format("old", "Bytes.", extensions.data());
  format.read_options = read_options.data();
  format.write_options = write_options.data();
  vx::set_reader<Reader>(format);
  vx::set_writer<Writer>(format);
  plugin.add(format);
  plugin.add(vx::backend("old", "No device."));
}
