#include "api/memory_run.hpp"

#include "api/access.hpp"

namespace voxloom::host {

MemoryRun::MemoryRun(const PipelineFile& file, const StepList& steps,
                     const std::vector<Image>& inputs, Runtime& runtime, bool on_device) {
  std::vector<vx_image_info> infos;
  infos.reserve(inputs.size());
  for (const Image& image : inputs) {
    infos.push_back(Access::state(image)->info);
  }
  Graph graph = build_graph(file, steps, infos, runtime.registry(), runtime.services());
  PlanRequest request = runtime.request_for(runtime.devices_for(work_of(graph)));
  device_ = request.devices.front();
  for (const Image& image : inputs) {
    View view = Access::state(image)->view;
    if (on_device && view.bytes() <= device_->budget() / 2 &&
        std::cmp_less_equal(view.bytes(), device_->info().largest_allocation)) {
      view = extract(view, view.region, device_->lane());
    }
    request.inputs.push_back({.device = view.on_host() ? nullptr : view.buffer->device});
    inputs_.emplace(inputs_.size(), memory_store(view));
  }
  if (on_device) {
    device_->lane().finish();
  }
  request.outputs.resize(graph.outputs.size());
  plan_ = make_plan(std::move(graph), request, runtime.devices());
  settings_.scratch_folder = runtime.options().scratch_folder;
  if (settings_.scratch_folder.empty()) {
    std::error_code ignored;
    settings_.scratch_folder = std::filesystem::temp_directory_path(ignored);
  }
}

Results MemoryRun::run() const {
  std::vector<Outcome> outcomes = execute(plan_, inputs_, settings_);
  for (const auto& [device, bytes] : plan_.peak_bytes) {
    device->lane().finish();
  }
  Results results;
  for (size_t index = 0; index < outcomes.size(); ++index) {
    const GraphOutput& output = plan_.graph.outputs[index];
    Outcome& outcome = outcomes[index];
    results.emplace(output.name,
                    outcome.image ? Value(make_image(output.symbol.info, *outcome.image->whole()))
                                  : Value(std::move(outcome.table)));
  }
  return results;
}

}  // namespace voxloom::host
