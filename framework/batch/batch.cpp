#include "batch/batch.hpp"

#include "batch/records.hpp"
#include "image/info.hpp"

namespace voxloom::host {
namespace {

using Status = ItemReport::Status;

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

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double largest_share_of(const Plan& plan) {
  double share = 0;
  for (const auto& [device, bytes] : plan.peak_bytes) {
    share = std::max(share, static_cast<double>(bytes) / static_cast<double>(device->budget()));
  }
  return share;
}

void set_failed(ItemReport& report, const Error& error) {
  report.status = Status::failed;
  report.error = error.what();
  report.cancelled = error.kind() == Kind::cancelled;
}

Batch::Batch(const PipelineFile& file, Runtime& runtime, BatchOptions options, Site site)
    : file_(with_full_paths(file)),
      runtime_(runtime),
      options_(std::move(options)),
      journal_(options_.journal) {
  // Mistakes in the steps are reported before missing files, unless steps need a manifest's values.
  if (file.manifest) {
    items_ = manifest_items(file_, runtime.registry(), runtime.services());
    steps_ = resolve_pipeline(file_for(0), runtime.registry());
  } else {
    steps_ = resolve_pipeline(file, runtime.registry());
    items_ = find_items(file_.inputs, runtime.registry());
  }
  journal_.keep_first_items(items_.items);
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
  fail_culprits();
  double saving = 0;
  std::set<std::string> units;
  check_each([&](Job& job) {
    saving += runtime.saving_of(job.graph());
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
  if (site == Site::elsewhere) {
    check_each([&](Job& job) { job.check_outputs(targets_); });
    return;
  }
  devices_ = runtime.devices_for(saving);
  check_each([&](Job& job) {
    Attempt attempt = {devices_};
    largest_share_ = std::max(largest_share_, largest_share_of(job.plan(targets_, attempt)));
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

void Batch::fail_culprits() {
  for (size_t index = 0; index < items_.items.size(); ++index) {
    if (journal_.is_culprit(index)) {
      const Paths& inputs = items_.items[index].inputs;
      set_failed(
          report_.items[index],
          {Kind::plugin,
           fmt::format("a plugin or a driver crashes on {}, even with nothing else in work",
                       inputs.empty() ? "this item" : joined({inputs.begin(), inputs.end()}))});
      tables_[index].clear();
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
      const Journal::Work work(journal_, index);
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
  Attempt attempt = {devices_};
  return job_for(passed - report_.items.begin()).plan(targets_, attempt);
}

}  // namespace voxloom::host
