// Reading, writing and running.
#include "api/access.hpp"
#include "api/explanation.hpp"
#include "api/memory_run.hpp"
#include "api/settings.hpp"
#include "batch/batch.hpp"
#include "image/info.hpp"

namespace voxloom {
namespace {

using namespace host;

/// The pipeline's inputs in order: those that are given, and the rest from their first item's
/// files.
std::vector<Image> gather_inputs(const Context& context, const PipelineFile& file,
                                 const Inputs& given, Registry& registry) {
  for (const auto& [name, image] : given) {
    if (std::ranges::count(file.inputs, name, &FileBinding::name) == 0) {
      fail(Kind::usage, "the pipeline has no input '{}'{}", name,
           suggestion(name, names_of(file.inputs)));
    }
  }
  FileBindings missing = with_full_paths(file).inputs;
  std::erase_if(missing, [&](const FileBinding& input) { return given.contains(input.name); });
  const Item first = find_items(missing, registry).items.front();
  auto path = first.inputs.begin();
  std::vector<Image> images;
  images.reserve(file.inputs.size());
  for (const FileBinding& input : file.inputs) {
    images.push_back(given.contains(input.name) ? given.at(input.name) : context.read(*path++));
  }
  return images;
}

}  // namespace

std::string version() { return VOXLOOM_VERSION; }

Context::Context(const Options& options)
    : runtime_(std::make_shared<Runtime>(completed(options), masked_features())) {}

ImageInfo Context::describe(const std::filesystem::path& file) const {
  return at_boundary([&] {
    return public_info(open_image(file, runtime_->registry(), runtime_->services())->info());
  });
}

Image Context::read(const std::filesystem::path& file) const {
  return at_boundary([&] {
    const ReaderPointer reader = open_image(file, runtime_->registry(), runtime_->services());
    return make_image(reader->info(), reader->read_whole(runtime_->devices().native()->lane()));
  });
}

void Context::write(const Value& value, const std::filesystem::path& file) const {
  at_boundary([&] {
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
    return Value(MemoryRun(file, steps, inputs, *runtime_).run().begin()->second);
  });
}

Results Context::run(const Pipeline& pipeline, const Inputs& inputs) const {
  return at_boundary([&] {
    const PipelineFile& file = *Access::state(pipeline);
    const StepList steps = resolve_pipeline(file, runtime_->registry());
    const auto images = gather_inputs(*this, file, inputs, runtime_->registry());
    return MemoryRun(file, steps, images, *runtime_).run();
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
    return benchmark(MemoryRun(file, steps, images, *runtime_, true), repeats);
  });
}

}  // namespace voxloom
