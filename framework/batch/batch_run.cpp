// How a batch runs its items.
#include "batch/batch.hpp"
#include "batch/records.hpp"
#include "threads/workers.hpp"

namespace voxloom::host {

using Status = ItemReport::Status;

void Batch::show(size_t index, const Preview* of_run) {
  const Item& item = items_.items[index];
  Paths outputs;
  for (const Target& target : targets_) {
    outputs.push_back(target.pattern.filled(item.values));
  }
  try {
    const Preview preview = of_run != nullptr ? *of_run : job_for(index).add_preview();
    options_.on_thumbnails(index, preview.thumbnails(item.inputs, outputs, runtime_));
  } catch (...) {
    runtime_.services().warn(fmt::format("an item gets no thumbnail: {}", current_error().what()));
  }
}

void Batch::attempt_item(size_t index, Attempt& attempt, const RunSettings& settings) {
  report_.items[index].device = attempt.devices.front()->id();
  auto record = options_.record
                    ? std::optional(Record(file_for(index), items_.items[index], targets_))
                    : std::nullopt;
  Job job = job_for(index);
  if (record) {
    record->note_companions(job.companions());
  }
  job.decide(attempt, settings);
  const Preview* preview = options_.on_thumbnails ? &job.add_preview() : nullptr;
  job.plan(targets_, attempt);
  std::vector<Table> tables = job.run(settings, sources_);
  if (record && !record->save(job.written(), tables, runtime_.services())) {
    ++unrecorded_;
  }
  if (std::ranges::any_of(targets_, &Target::gathers)) {
    tables_[index] = std::move(tables);
  }
  if (preview != nullptr) {
    show(index, preview);
  }
}

void Batch::run_item(size_t index, Devices devices, Recovery& recovery,
                     const RunSettings& settings) {
  const auto start = std::chrono::steady_clock::now();
  try {
    recovery.run(std::move(devices),
                 [&](Attempt& attempt) { attempt_item(index, attempt, settings); });
  } catch (...) {
    set_failed(report_.items[index], current_error());
  }
  report_.items[index].seconds = seconds_since(start);
}

/// On each device. While one item computes, one can be read and one written. Codecs mostly use one
/// thread, so more threads take more items, as far as memory allows.
size_t Batch::items_in_flight() const {
  if (options_.fail_fast || options_.trace) {
    return 1;
  }
  const double wanted = std::clamp(runtime_.services().thread_count(), 3, 32);
  return static_cast<size_t>(std::clamp(1 / (memory_margin * largest_share_ + 1e-9), 1.0, wanted));
}

void Batch::run_items(const RunSettings& settings) {
  const size_t total = items_.items.size();
  // With an item for each device, devices take whole items. Otherwise they share each item's tiles.
  const size_t shares = total >= devices_.size() ? devices_.size() : 1;
  const size_t workers = std::clamp<size_t>(total, 1, shares * items_in_flight());
  Recovery recovery(runtime_,
                    {.devices = devices_, .concurrent = workers > 1, .outlives_devices = true});
  std::atomic<bool> gave_up = false;
  std::mutex mutex;
  size_t ended = 0;
  const auto see_to = [&](size_t index, size_t worker) {
    ItemReport& report = report_.items[index];
    const bool recalled = journal_.recall(index, report, tables_[index]);
    const bool stopped = settings.stop.stop_requested();
    const Journal::Work work(journal_, index);
    if (recalled || report.status != Status::done) {
      if (report.status != Status::failed && options_.on_thumbnails && !stopped &&
          !journal_.is_culprit(index)) {
        show(index, nullptr);
      }
    } else if (gave_up || stopped) {
      set_failed(report,
                 {Kind::cancelled, gave_up ? "not run, since another item failed" : "cancelled"});
    } else {
      run_item(index, shares > 1 ? Devices{devices_[worker % shares]} : devices_, recovery,
               settings);
    }
    if (!recalled) {
      note_old_outputs(index);
      journal_.note_end(index, report, tables_[index]);
    }
    const std::lock_guard lock(mutex);
    gave_up = gave_up || (options_.fail_fast && report.status == Status::failed);
    ++ended;
    if (options_.on_item && !recalled) {
      options_.on_item(report, ended, total);
    }
  };
  for (size_t index = 0; index < total; ++index) {
    if (journal_.is_suspect(index)) {
      see_to(index, 0);
    }
  }
  std::atomic<size_t> next = workers;
  run_workers(workers, [&](size_t worker) {
    for (size_t index = worker; index < total; index = next++) {
      if (!journal_.is_suspect(index)) {
        see_to(index, worker);
      }
    }
  });
  report_.errors = recovery.failures();
}

void Batch::note_setbacks() {
  if (unrecorded_ > 0) {
    report_.errors.push_back(
        fmt::format("{} of the finished items could not be recorded, and --resume would redo them",
                    unrecorded_.load()));
  }
  if (journal_.tells_of_crash() &&
      std::ranges::count(report_.items, Status::failed, &ItemReport::status) == 0) {
    report_.errors.emplace_back("the batch crashed, though no item did when it ran again alone");
  }
}

Report Batch::run() && {
  prepare_outputs();
  const auto start = std::chrono::steady_clock::now();
  Trace trace;
  run_items({runtime_.options().scratch_folder, options_.stop, options_.trace ? &trace : nullptr});
  note_setbacks();
  gather_tables();
  report_.seconds = seconds_since(start);
  report_.spans = trace.take();
  return std::move(report_);
}

}  // namespace voxloom::host
