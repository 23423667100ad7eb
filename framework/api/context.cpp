// Reading, writing and running.
#include "api/access.hpp"
#include "api/explanation.hpp"
#include "api/given_tables.hpp"
#include "api/memory_run.hpp"
#include "api/recent_runs.hpp"
#include "api/regions.hpp"
#include "api/settings.hpp"
#include "batch/batch.hpp"
#include "image/info.hpp"
#include "io/numbering.hpp"

namespace voxloom {
namespace {

using namespace host;

void check_input_names(const PipelineFile& file, const Names& names) {
  for (const std::string& name : names) {
    if (std::ranges::count(file.inputs, name, &FileBinding::name) == 0) {
      fail(Kind::usage, "the pipeline has no input '{}'{}", name,
           suggestion(name, names_of(file.inputs)));
    }
  }
}

void check_output_name(const std::filesystem::path& file) {
  if (const std::string fault = fault_in_output_name(file); !fault.empty()) {
    fail(Kind::usage, "cannot write {}: {}", file.string(), fault);
  }
}

/// The first item's files, for the inputs that are not given.
std::map<std::string, std::filesystem::path> paths_of_other_inputs(const PipelineFile& file,
                                                                   const Names& given,
                                                                   Registry& registry) {
  check_input_names(file, given);
  FileBindings missing = with_full_paths(file).inputs;
  std::erase_if(
      missing, [&](const FileBinding& input) { return std::ranges::count(given, input.name) > 0; });
  for (const FileBinding& input : missing) {
    if (input.path.text.empty()) {
      fail_at(input.position, "the input '{}' is not given, and has no path", input.name);
    }
  }
  const Item first = find_items(missing, registry).items.front();
  std::map<std::string, std::filesystem::path> paths;
  for (size_t index = 0; index < missing.size(); ++index) {
    paths[missing[index].name] = first.inputs[index];
  }
  return paths;
}

/// In the pipeline's order.
std::vector<Image> gather_inputs(const Context& context, const PipelineFile& file,
                                 const Inputs& given, Registry& registry) {
  const auto paths = paths_of_other_inputs(file, keys_of(given), registry);
  std::vector<Image> images;
  images.reserve(file.inputs.size());
  for (const FileBinding& input : file.inputs) {
    images.push_back(given.contains(input.name) ? given.at(input.name)
                                                : context.read(paths.at(input.name)));
  }
  return images;
}

/// Plans a run in memory, and gives what `use` makes of it.
template <class Use>
auto with_run(const Context& context, Runtime& runtime, const Pipeline& pipeline,
              const Inputs& inputs, const RunOptions& options, const Use& use) {
  return at_boundary([&] {
    const PipelineFile* file = Access::state(pipeline).get();
    StepList steps = resolve_pipeline(*file, runtime.registry());
    std::optional<PipelineFile> images_only;
    std::optional<GivenTables> tables;
    if (!options.tables.empty()) {
      check_input_names(*file, keys_of(options.tables));
      file = &images_only.emplace(*file);
      tables.emplace(options.tables, *images_only, steps);
    }
    const auto images = gather_inputs(context, *file, inputs, runtime.registry());
    check_input_names(*file, keys_of(options.parts));
    return use(MemoryRun(*file, steps, images, runtime, options));
  });
}

}  // namespace

std::string version() { return VOXLOOM_VERSION; }

Context::Context(const Options& options)
    : runtime_(std::make_shared<Runtime>(completed(options), masked_features())),
      recent_runs_(std::make_shared<RecentRuns>()) {}

ImageInfo Context::describe(const std::filesystem::path& file) const {
  return at_boundary([&] {
    return public_info(open_image(file, runtime_->registry(), runtime_->services())->info());
  });
}

Image Context::read(const std::filesystem::path& file) const {
  return at_boundary([&] {
    const ReaderPointer reader = open_image(file, runtime_->registry(), runtime_->services());
    Lane& host = runtime_->devices().native()->lane();
    if (!runtime_->options().guard_memory) {
      return make_image(reader->info(), reader->read_whole(host));
    }
    Guards guards(host);
    const View view = guards.output(reader->info().type, vx::whole(reader->info()));
    reader->read(view.region, view.data());
    guards.check("the reader");
    return make_image(reader->info(), view);
  });
}

void Context::write(const Value& value, const std::filesystem::path& file) const {
  at_boundary([&] {
    check_output_name(file);
    Symbol symbol{.kind = VX_VALUE_TABLE};
    Outcome outcome;
    if (const auto* image = std::get_if<Image>(&value)) {
      symbol = {.info = Access::state(*image)->info};
      outcome.image = memory_store(Access::state(*image)->view);
    } else {
      outcome.table = std::get<Table>(value);
    }
    OutputFile output(file, symbol, runtime_->registry(), runtime_->services());
    output.complete(outcome, runtime_->devices().native()->lane());
    output.publish();
  });
}

void Context::convert(const std::filesystem::path& from, const std::filesystem::path& to) const {
  at_boundary([&] {
    check_output_name(to);
    if (identity_of(from) == identity_of(to)) {
      fail(Kind::usage, "writing {} would overwrite the input", to.string());
    }
    const ReaderPointer reader = open_image(from, runtime_->registry(), runtime_->services());
    OutputFile output(to, {.info = reader->info()}, runtime_->registry(), runtime_->services());
    const DevicePointer host = runtime_->devices().native();
    output.complete({store_of(reader, host), {}}, host->lane());
    SourceFiles sources;
    sources.add(from, reader->header().companions);
    output.check_destinations(sources);
    output.publish();
  });
}

Value Context::apply(const std::string& operation, const std::vector<Image>& inputs,
                     const Parameters& parameters) const {
  return at_boundary([&] {
    const Pipeline pipeline = Pipeline::single(operation, inputs.size(), parameters);
    const PipelineFile& file = *Access::state(pipeline);
    const StepList steps = resolve_pipeline(file, runtime_->registry());
    return Value(
        MemoryRun(file, steps, inputs, *runtime_).run_with_recovery(*runtime_).begin()->second);
  });
}

Results Context::run(const Pipeline& pipeline, const Inputs& inputs,
                     const RunOptions& options) const {
  const auto key = RecentRuns::key_of(pipeline, inputs, options);
  const uint64_t generation = recent_runs_->generation();
  if (std::optional<MemoryRun> known = key ? recent_runs_->find(*key) : std::nullopt) {
    std::vector<Image> images;
    images.reserve(inputs.size());
    for (const FileBinding& input : key->pipeline->inputs) {
      images.push_back(inputs.at(input.name));
    }
    known->set_inputs(images, options);
    return at_boundary([&] { return known->run(); });
  }
  return with_run(*this, *runtime_, pipeline, inputs, options, [&](const MemoryRun& run) {
    if (key) {
      recent_runs_->keep(*key, run, generation);
    }
    return run.run_with_recovery(*runtime_);
  });
}

Explanation Context::explain(const Pipeline& pipeline, const Inputs& inputs,
                             const RunOptions& options) const {
  return with_run(*this, *runtime_, pipeline, inputs, options,
                  [](const MemoryRun& run) { return explanation_of(run.plan()); });
}

Outline Context::outline(const Pipeline& pipeline, const std::map<std::string, ImageInfo>& inputs,
                         const Regions& regions) const {
  return at_boundary([&] {
    const PipelineFile& file = *Access::state(pipeline);
    const StepList steps = resolve_pipeline(file, runtime_->registry());
    const auto paths = paths_of_other_inputs(file, keys_of(inputs), runtime_->registry());
    std::vector<vx_image_info> infos;
    infos.reserve(file.inputs.size());
    for (const FileBinding& input : file.inputs) {
      infos.push_back(abi_info(inputs.contains(input.name) ? inputs.at(input.name)
                                                           : describe(paths.at(input.name))));
    }
    const Graph graph = build_graph(file, steps, infos, runtime_->registry(), runtime_->services());
    if (graph.undecided) {
      fail(Kind::unsupported,
           "a shape depends on the pixels, through '{}', so only a run can tell it",
           graph.values[*graph.undecided].name);
    }
    Outline result;
    for (const GraphOutput& output : graph.outputs) {
      if (output.symbol.kind == VX_VALUE_IMAGE) {
        result.images[output.name] = public_info(output.symbol.info);
      } else {
        result.tables.push_back(output.name);
      }
    }
    std::optional<Plan> plan;
    if (!regions.empty()) {
      PlanRequest request =
          runtime_->request_for(runtime_->devices_for(runtime_->saving_of(graph)));
      request.outputs = wanted_outputs(graph, regions);
      plan = outline_plan(graph, request, runtime_->devices());
    }
    for (size_t index = 0; index < infos.size(); ++index) {
      result.needed[file.inputs[index].name] =
          public_region(plan ? plan->parts[index] : vx::whole(infos[index]), infos[index]);
    }
    return result;
  });
}

Report Context::run_batch(const Pipeline& pipeline, const BatchOptions& options) const {
  return at_boundary([&] { return Batch(*Access::state(pipeline), *runtime_, options).run(); });
}

Report Context::check(const Pipeline& pipeline) const {
  return at_boundary([&] { return Report(Batch(*Access::state(pipeline), *runtime_).checked()); });
}

Explanation Context::explain(const Pipeline& pipeline) const {
  return at_boundary(
      [&] { return explanation_of(Batch(*Access::state(pipeline), *runtime_).first_plan()); });
}

Benchmark Context::bench(const Pipeline& pipeline, int repeats) const {
  if (repeats < 1) {
    fail(Kind::usage, "a benchmark needs at least 1 run, not {}", repeats);
  }
  return at_boundary([&] {
    PipelineFile file = *Access::state(pipeline);
    Inputs listed;
    if (file.manifest) {
      const Item first =
          manifest_items(file, runtime_->registry(), runtime_->services()).items.front();
      file = with_item(file, first);
      for (const FileBinding& input : file.inputs) {
        listed.emplace(input.name, read(first.inputs[listed.size()]));
      }
    }
    const StepList steps = resolve_pipeline(file, runtime_->registry());
    const auto images = gather_inputs(*this, file, listed, runtime_->registry());
    return benchmark(MemoryRun(file, steps, images, *runtime_, {}, true),
                     MemoryRun(file, steps, images, *runtime_), repeats);
  });
}

}  // namespace voxloom
