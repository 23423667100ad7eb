#include "api/memory_run.hpp"

#include "api/access.hpp"
#include "api/regions.hpp"
#include "graph/decisions.hpp"
#include "image/info.hpp"

namespace voxloom::host {

MemoryRun::MemoryRun(const PipelineFile& file, const StepList& steps,
                     const std::vector<Image>& inputs, Runtime& runtime, const RunOptions& options,
                     bool on_device)
    : detach_(options.detach) {
  std::vector<vx_image_info> infos;
  std::vector<View> views;
  for (const Image& image : inputs) {
    const std::string& name = file.inputs[infos.size()].name;
    vx_image_info& info = infos.emplace_back(Access::state(image)->info);
    View& view = views.emplace_back(Access::state(image)->view);
    if (const auto part = options.parts.find(name); part != options.parts.end()) {
      info = abi_info(part->second.whole);
      info.type = view.type;
      view.region = abi_region({part->second.start, image.info().shape}, info, name);
    }
  }
  const auto build = [&](const std::vector<Table>& decisions) {
    return build_graph(file, steps, infos, runtime.registry(), runtime.services(), decisions);
  };
  Graph graph = build({});
  // Above this, planning takes too small a share of the time to keep a plan for.
  constexpr double small_work = 1e6;
  repeatable_ = !graph.undecided && graph.files.empty() && work_of(graph) < small_work;
  PlanRequest request =
      runtime.request_for(options.device.empty() ? runtime.devices_for(runtime.saving_of(graph))
                                                 : select_devices(runtime.devices(), options.device,
                                                                  runtime.saving_of(graph)));
  device_ = request.devices.front();
  for (View& view : views) {
    if (on_device && view.bytes() <= device_->budget() / 2 &&
        std::cmp_less_equal(view.bytes(), device_->info().largest_allocation)) {
      view = extract(view, view.region, device_->lane());
    }
    request.inputs.push_back(
        {.device = view.on_host() ? nullptr : view.buffer->device, .part = view.region});
    inputs_.emplace(inputs_.size(), memory_store(view));
  }
  if (on_device) {
    device_->lane().finish();
  }
  settings_ = {runtime.services().abi()->scratch_folder, options.stop, nullptr,
               options.on_progress};
  request.outputs.resize(1);
  graph = decided(std::move(graph), build, [&](const Graph& deciding) {
    RunSettings quiet = settings_;
    quiet.on_progress = nullptr;
    Table table;
    Recovery(runtime, {request.devices}).run(request.devices, [&](Attempt& attempt) {
      const Plan plan = attempt.plan(deciding, request, runtime.devices());
      table = execute(plan, inputs_, quiet).front().table;
    });
    return table;
  });
  request.outputs = wanted_outputs(graph, options.regions);
  plan_ = std::make_shared<Plan>(make_plan(std::move(graph), request, runtime.devices()));
  request_ = std::make_shared<PlanRequest>(std::move(request));
  const auto is_native = [](const Stage& stage) { return stage.device->native(); };
  repeatable_ = repeatable_ && std::ranges::all_of(plan_->stages, is_native);
}

void MemoryRun::set_inputs(const std::vector<Image>& inputs, const RunOptions& options) {
  inputs_.clear();
  for (const Image& image : inputs) {
    inputs_.emplace(inputs_.size(), memory_store(Access::state(image)->view));
  }
  settings_.stop = options.stop;
  settings_.on_progress = options.on_progress;
  detach_ = options.detach;
}

Results MemoryRun::run_with_recovery(Runtime& runtime) const {
  if (repeatable_) {
    return run();  // It is too small to gain from tiles.
  }
  Results results;
  bool is_first = true;
  Recovery(runtime, {request_->devices}).run(request_->devices, [&](Attempt& attempt) {
    if (std::exchange(is_first, false)) {
      attempt.peaks = plan_->peak_bytes;
      results = run();
    } else {
      results = follow(attempt.plan(plan_->graph, *request_, runtime.devices()));
    }
  });
  return results;
}

Results MemoryRun::follow(const Plan& plan) const {
  std::vector<Outcome> outcomes = execute(plan, inputs_, settings_);
  Results results;
  std::set<const Buffer*> used;
  for (const auto& [value, store] : inputs_) {
    used.insert(store->whole()->buffer.get());
  }
  for (size_t index = 0; index < outcomes.size(); ++index) {
    const GraphOutput& output = plan.graph.outputs[index];
    if (!outcomes[index].image) {
      results.emplace(output.name, std::move(outcomes[index].table));
      continue;
    }
    View view = *outcomes[index].image->whole();
    vx_image_info info = output.symbol.info;
    if (const std::optional<vx_region>& part = request_->outputs[index].part) {
      view = extract(view, *part, (view.on_host() ? plan.host : view.buffer->device)->lane());
      info = cropped(info, *part);
      view.region = vx::whole(info);
    }
    // On a device, another library may be given a result's address, and write there.
    if ((detach_ || !view.on_host()) && !used.insert(view.buffer.get()).second) {
      view = copied(view, (view.on_host() ? plan.host : view.buffer->device)->lane());
    }
    results.emplace(output.name, make_image(info, view));
  }
  for (const auto& [device, bytes] : plan.peak_bytes) {
    device->lane().finish();
  }
  return results;
}

}  // namespace voxloom::host
