#include "batch/batch.hpp"

#include "image/table_data.hpp"
#include "threads/workers.hpp"

namespace voxloom::host {
namespace {

using Status = ItemReport::Status;

void set_failed(ItemReport& report, const Error& error) {
  report.status = Status::failed;
  report.error = error.what();
}

}  // namespace

Batch::Batch(const PipelineFile& file, Runtime& runtime)
    : file_(file),
      runtime_(runtime),
      steps_(resolve_pipeline(file, runtime.registry())),
      items_(find_items(file.inputs, runtime.registry())) {
  for (const Item& item : items_.items) {
    ItemReport& report = report_.items.emplace_back();
    for (const std::string& key : items_.keys) {
      report.wildcards[key] = item.values.contains(key) ? item.values.at(key) : "";
    }
    for (size_t index = 0; index < item.inputs.size(); ++index) {
      report.inputs[file.inputs[index].name] = item.inputs[index];
    }
  }
  double work = 0;
  std::vector<GraphOutput> outputs;
  check_each([&](Job& job) {
    work += work_of(job.graph());
    outputs = job.graph().outputs;
  });
  devices_ = runtime.devices_for(work);
  if (!outputs.empty()) {
    targets_ = find_targets(file, outputs, items_);
  }
  check_each([&](Job& job) { job.plan(targets_, devices_); });
}

void Batch::check_each(const std::function<void(Job&)>& body) {
  std::optional<Error> mistake;
  bool any_passed = false;
  for (size_t index = 0; index < items_.items.size(); ++index) {
    if (report_.items[index].status == Status::failed) {
      continue;
    }
    try {
      Job job(file_, steps_, items_.items[index], runtime_);
      body(job);
      any_passed = true;
    } catch (...) {
      const Error error = current_error();
      set_failed(report_.items[index], error);
      first_failure_ = first_failure_.value_or(error);
      mistake = !mistake && error.kind() == Kind::usage ? error : mistake;
    }
  }
  if (!any_passed && mistake) {
    throw Error(*mistake);
  }
}

Plan Batch::first_plan() {
  const auto passed = std::ranges::find(report_.items, Status::done, &ItemReport::status);
  if (passed == report_.items.end()) {
    throw Error(*first_failure_);
  }
  Job job(file_, steps_, items_.items[passed - report_.items.begin()], runtime_);
  return job.plan(targets_, devices_);
}

void Batch::run_item(size_t index, Devices devices, const RunSettings& settings) {
  ItemReport& report = report_.items[index];
  const auto start = std::chrono::steady_clock::now();
  report.device = devices.front()->id();
  try {
    if (settings.stop.stop_requested()) {
      fail(Kind::cancelled, "cancelled");
    }
    Job job(file_, steps_, items_.items[index], runtime_);
    job.plan(targets_, std::move(devices));
    tables_[index] = job.run(settings);
  } catch (...) {
    set_failed(report, current_error());
  }
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Report Batch::run(const BatchOptions& options) {
  if (file_.outputs.empty()) {
    fail_at(file_.steps.position,
            "the pipeline has no outputs; list a step's id and a path under "
            "'outputs', or give them with -o ID=PATH");
  }
  Trace trace;
  const RunSettings settings{runtime_.options().scratch_folder, options.stop,
                             options.trace ? &trace : nullptr};
  const size_t total = items_.items.size();
  tables_.resize(total);
  // With an item for each device, devices take whole items. Otherwise they share each item's tiles.
  const size_t workers = total >= devices_.size() ? devices_.size() : 1;
  std::atomic<size_t> next = workers;
  std::mutex mutex;
  size_t ended = 0;
  run_workers(workers, [&](size_t worker) {
    for (size_t index = worker; index < total; index = next++) {
      if (report_.items[index].status != Status::failed) {
        run_item(index, workers > 1 ? Devices{devices_[worker]} : devices_, settings);
      }
      const std::lock_guard lock(mutex);
      if (options.on_item) {
        options.on_item(report_.items[index], ++ended, total);
      }
    }
  });
  if (!options.stop.stop_requested()) {
    write_gathered_tables();
  }
  report_.spans = trace.take();
  return report_;
}

void Batch::write_gathered_tables() {
  for (size_t output = 0; output < targets_.size(); ++output) {
    if (!targets_[output].gathers || std::ranges::all_of(tables_, &std::vector<Table>::empty)) {
      continue;
    }
    try {
      TableStack stack;
      for (size_t index = 0; index < tables_.size(); ++index) {
        Columns keys;
        for (const std::string& key : items_.keys) {
          keys.push_back({key, Table::Texts{report_.items[index].wildcards[key]}});
        }
        if (!tables_[index].empty()) {
          stack.append(keys, std::exchange(tables_[index][output], {}));
        }
      }
      OutputFile file(targets_[output].pattern.filled({}), {.kind = VX_VALUE_TABLE},
                      runtime_.registry(), runtime_.services());
      file.complete({nullptr, stack.take()}, runtime_.devices().native()->lane());
      file.publish();
    } catch (...) {
      report_.errors.emplace_back(current_error().what());
    }
  }
}

}  // namespace voxloom::host
