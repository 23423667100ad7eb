#include "batch/batch.hpp"

#include "batch/records.hpp"
#include "image/info.hpp"
#include "image/table_data.hpp"
#include "threads/workers.hpp"

namespace voxloom::host {
namespace {

using Status = ItemReport::Status;

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void set_failed(ItemReport& report, const Error& error) {
  report.status = Status::failed;
  report.error = error.what();
  report.cancelled = error.kind() == Kind::cancelled;
}

ItemReport report_for(const PipelineFile& file, const Names& keys, const Item& item) {
  ItemReport report;
  for (const std::string& key : keys) {
    report.wildcards[key] = item.values.contains(key) ? item.values.at(key) : "";
  }
  for (size_t index = 0; index < item.inputs.size(); ++index) {
    report.inputs[file.inputs[index].name] = item.inputs[index];
  }
  for (size_t index = 0; index < item.parameters.keys.size(); ++index) {
    report.parameters[item.parameters.keys[index].text] =
        item.values.at(item.parameters.keys[index].text);
  }
  return report;
}

}  // namespace

Batch::Batch(const PipelineFile& file, Runtime& runtime, BatchOptions options)
    : file_(with_full_paths(file)), runtime_(runtime), options_(std::move(options)) {
  // Mistakes in the steps are reported before missing files, unless steps need a manifest's values.
  if (file.manifest) {
    items_ = manifest_items(file_, runtime.registry(), runtime.services());
    steps_ = resolve_pipeline(file_for(0), runtime.registry());
  } else {
    steps_ = resolve_pipeline(file, runtime.registry());
    items_ = find_items(file_.inputs, runtime.registry());
  }
  report_.pipeline = resolved_text(file);
  targets_ = find_targets(file_, steps_, items_, options_.other_outputs);
  keep_own_shard();
  for (const Item& item : items_.items) {
    ItemReport& report = report_.items.emplace_back(report_for(file, items_.keys, item));
    for (size_t output = 0; output < targets_.size(); ++output) {
      report.outputs[file.outputs[output].name] = targets_[output].pattern.filled(item.values);
    }
  }
  tables_.resize(items_.items.size());
  if (options_.resume && !targets_.empty()) {
    skip_finished_items();
  }
  double work = 0;
  std::set<std::string> units;
  check_each([&](Job& job) {
    work += work_of(job.graph());
    job.list_sources(sources_);
    if (job.graph().input_count > 0) {
      units.insert(job.graph().values[0].info.unit == VX_UNIT_NONE
                       ? "no unit"
                       : unit_name(job.graph().values[0].info.unit));
    }
  });
  if (units.size() > 1 && std::ranges::any_of(targets_, &Target::gathers)) {
    runtime.services().warn(fmt::format(
        "the items differ in their units ({}), and so may the rows of a gathered table; "
        "a set_geometry step with a `unit` converts them",
        joined({units.begin(), units.end()})));
  }
  devices_ = runtime.devices_for(work);
  check_each([&](Job& job) {
    for (const auto& [device, bytes] : job.plan(targets_, devices_).peak_bytes) {
      largest_share_ = std::max(largest_share_,
                                static_cast<double>(bytes) / static_cast<double>(device->budget()));
    }
  });
}

void Batch::keep_own_shard() {
  if (options_.shard >= options_.shard_count) {
    fail(Kind::usage, "there is no shard {} of {}; they count from 0", options_.shard,
         options_.shard_count);
  }
  std::vector<Item> own;
  for (size_t index = options_.shard; index < items_.items.size(); index += options_.shard_count) {
    own.push_back(std::move(items_.items[index]));
  }
  items_.items = std::move(own);
}

void Batch::skip_finished_items() {
  for (size_t index = 0; index < items_.items.size(); ++index) {
    if (auto tables = Record(file_for(index), items_.items[index], targets_).load(sources_)) {
      tables_[index] = std::move(*tables);
      report_.items[index].status = Status::skipped;
    }
  }
}

Job Batch::job_for(size_t index) {
  const Item& item = items_.items[index];
  if (!file_.manifest) {
    return {file_, steps_, item, runtime_};
  }
  const PipelineFile file = file_for(index);
  return {file, resolve_pipeline(file, runtime_.registry()), item, runtime_};
}

void Batch::check_each(const std::function<void(Job&)>& body) {
  std::optional<Error> mistake;
  for (size_t index = 0; index < items_.items.size() && !options_.stop.stop_requested(); ++index) {
    if (report_.items[index].status != Status::done) {
      continue;
    }
    try {
      Job job = job_for(index);
      body(job);
    } catch (...) {
      const Error error = current_error();
      set_failed(report_.items[index], error);
      first_failure_ = first_failure_.value_or(error);
      mistake = !mistake && error.kind() == Kind::usage ? error : mistake;
    }
  }
  if (mistake && std::ranges::count(report_.items, Status::failed, &ItemReport::status) ==
                     std::ssize(report_.items)) {
    throw Error(*mistake);
  }
  if (first_failure_ && report_.items.size() > 1 &&
      std::ranges::count(report_.items, first_failure_->what(), &ItemReport::error) ==
          std::ssize(report_.items)) {
    throw Error(*first_failure_);
  }
}

Plan Batch::first_plan() {
  const auto passed = std::ranges::find(report_.items, Status::done, &ItemReport::status);
  if (passed == report_.items.end()) {
    throw Error(*first_failure_);
  }
  return job_for(passed - report_.items.begin()).plan(targets_, devices_);
}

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

void Batch::note_old_outputs(size_t index) {
  ItemReport& report = report_.items[index];
  for (const Target& target : targets_) {
    const std::filesystem::path path =
        FileName(target.pattern.filled(items_.items[index].values)).path();
    if (std::error_code ignored; report.status == Status::failed && !report.cancelled &&
                                 !target.gathers &&
                                 std::filesystem::is_regular_file(path, ignored)) {
      report.error += fmt::format("\n{} was there before, and is unchanged", path.string());
    }
  }
}

void Batch::run_item(size_t index, Devices devices, const RunSettings& settings) {
  ItemReport& report = report_.items[index];
  const auto start = std::chrono::steady_clock::now();
  report.device = devices.front()->id();
  try {
    auto record = options_.record
                      ? std::optional(Record(file_for(index), items_.items[index], targets_))
                      : std::nullopt;
    Job job = job_for(index);
    if (record) {
      record->note_companions(job.companions());
    }
    job.decide(devices, settings);
    const Preview* preview = options_.on_thumbnails ? &job.add_preview() : nullptr;
    job.plan(targets_, std::move(devices));
    std::vector<Table> tables = job.run(settings, sources_);
    if (record) {
      record->save(job.written(), tables);
    }
    tables_[index] = std::move(tables);
    if (preview != nullptr) {
      show(index, preview);
    }
  } catch (...) {
    set_failed(report, current_error());
  }
  report.seconds = seconds_since(start);
}

/// On each device. While one item computes, one can be read and one written. Codecs mostly use one
/// thread, so more threads take more items, as far as memory allows.
size_t Batch::items_in_flight() const {
  if (options_.fail_fast || options_.trace) {
    return 1;
  }
  const double wanted = std::clamp(runtime_.services().thread_count(), 3, 32);
  // Formats keep copies of their own, and idle buffers stay in the pools.
  return static_cast<size_t>(std::clamp(1 / (3 * largest_share_ + 1e-9), 1.0, wanted));
}

void Batch::run_items(const RunSettings& settings) {
  const size_t total = items_.items.size();
  // With an item for each device, devices take whole items. Otherwise they share each item's tiles.
  const size_t shares = total >= devices_.size() ? devices_.size() : 1;
  const size_t workers = std::clamp<size_t>(total, 1, shares * items_in_flight());
  std::atomic<size_t> next = workers;
  std::atomic<bool> gave_up = false;
  std::mutex mutex;
  size_t ended = 0;
  run_workers(workers, [&](size_t worker) {
    for (size_t index = worker; index < total; index = next++) {
      ItemReport& report = report_.items[index];
      if (report.status == Status::done && (gave_up || settings.stop.stop_requested())) {
        set_failed(report,
                   {Kind::cancelled, gave_up ? "not run, since another item failed" : "cancelled"});
      } else if (report.status == Status::done) {
        run_item(index, shares > 1 ? Devices{devices_[worker % shares]} : devices_, settings);
      } else if (report.status == Status::skipped && options_.on_thumbnails &&
                 !settings.stop.stop_requested()) {
        show(index, nullptr);
      }
      note_old_outputs(index);
      const std::lock_guard lock(mutex);
      gave_up = gave_up || (options_.fail_fast && report.status == Status::failed);
      if (options_.on_item) {
        options_.on_item(report, ++ended, total);
      }
    }
  });
}

Report Batch::run() {
  if (file_.outputs.empty()) {
    fail_at(file_.steps.position,
            "the pipeline has no outputs; list a step's id and a path under "
            "'outputs', or give them with -o ID=PATH");
  }
  std::set<std::filesystem::path> folders;
  for (const Item& item : items_.items) {
    for (const Target& target : targets_) {
      folders.insert(target.pattern.filled(item.values).parent_path());
    }
  }
  std::ranges::for_each(folders, remove_abandoned_drafts);
  // Permissions do not tell the whole truth, so these are tried: they are written last of all.
  Paths last = options_.other_outputs;
  for (const Target& target : targets_) {
    if (target.gathers) {
      last.push_back(target.pattern.filled({}));
    }
  }
  // A report may go to a pipe or a terminal.
  std::erase_if(last, [](const std::filesystem::path& path) {
    return is_other(std::filesystem::status(path));
  });
  std::ranges::for_each(last, try_writing_beside);
  const auto start = std::chrono::steady_clock::now();
  Trace trace;
  run_items({runtime_.options().scratch_folder, options_.stop, options_.trace ? &trace : nullptr});
  const bool went_through =
      options_.shard_count == 1 && std::ranges::none_of(report_.items, &ItemReport::cancelled);
  for (size_t output = 0; went_through && output < targets_.size(); ++output) {
    if (targets_[output].gathers && !std::ranges::all_of(tables_, &std::vector<Table>::empty)) {
      write_gathered_table(output);
    } else if (const auto path = targets_[output].pattern.filled({});
               targets_[output].gathers && exists(path)) {
      report_.errors.push_back(
          fmt::format("no item succeeded, so {} is still that of an earlier run", path.string()));
    }
  }
  report_.seconds = seconds_since(start);
  report_.spans = trace.take();
  return report_;
}

void Batch::write_gathered_table(size_t output) {
  try {
    // Columns are known only now, and refusing would lose the whole batch's rows.
    const auto is_taken = [&](const std::string& name) {
      return std::ranges::any_of(tables_, [&](const std::vector<Table>& own) {
        return !own.empty() &&
               std::ranges::count(own[output].columns(), name, &Table::Column::name) > 0;
      });
    };
    Names headings = items_.keys;
    for (std::string& heading : headings) {
      while (is_taken(heading)) {
        heading.insert(0, "item_");
      }
    }
    TableStack stack;
    for (size_t index = 0; index < tables_.size(); ++index) {
      Columns keys;
      for (const std::string& key : items_.keys) {
        keys.push_back({headings[keys.size()], Table::Texts{report_.items[index].wildcards[key]}});
      }
      if (!tables_[index].empty()) {
        stack.append(keys, std::exchange(tables_[index][output], {}));
      }
    }
    OutputFile file(targets_[output].pattern.filled({}), {.kind = VX_VALUE_TABLE},
                    runtime_.registry(), runtime_.services());
    file.complete({nullptr, stack.take()}, runtime_.devices().native()->lane());
    file.check_destinations(sources_);
    file.publish();
  } catch (...) {
    report_.errors.emplace_back(current_error().what());
  }
}

}  // namespace voxloom::host
