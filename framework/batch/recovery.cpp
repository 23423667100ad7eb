#include "batch/recovery.hpp"

namespace voxloom::host {
namespace {

using Clock = std::chrono::steady_clock;

/// Each shortage divides the plan's memory by the next of these.
constexpr std::array<int64_t, 5> divisors = {2, 2, 4, 4, 4};
/// After so many, a device gets no more work. One may be the fault of a single item.
constexpr int most_failures_in_a_row = 3;

/// Errors pass through operations as text, so the devices are asked.
DevicePointer blamed(const Attempt& attempt, Kind kind, Clock::time_point since) {
  DevicePointer found;
  for (const auto& [device, bytes] : attempt.peaks) {
    if (device->has_failed_since(since, kind) && (!found || found->native())) {
      found = device;
    }
  }
  return found;
}

void free_idle_buffers(Device& device) {
  try {
    device.trim();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the next attempt meets what is wrong.
  }
}

}  // namespace

Plan Attempt::plan(Graph graph, PlanRequest request, DeviceList& list) {
  request.devices = devices;
  request.limits = limits;
  Plan made = make_plan(std::move(graph), request, list);
  for (const auto& [device, bytes] : made.peak_bytes) {
    peaks[device] = std::max(peaks[device], bytes);
  }
  return made;
}

/// One piece of work, through all its attempts.
struct Recovery::Course {
  Attempt attempt;
  Clock::time_point start{};
  bool alone = false;
  /// The device whose memory was cut last, and how often.
  DevicePointer short_device{};
  size_t cuts = 0;
  /// The one that ran out in the last attempt.
  DevicePointer full_device{};
  std::set<DevicePointer> left{};
};

bool Recovery::is_set_aside(const DevicePointer& device) {
  const std::lock_guard lock(mutex_);
  const auto found = failures_in_a_row_.find(device);
  return found != failures_in_a_row_.end() && found->second >= most_failures_in_a_row;
}

Recovery::Course Recovery::start(Devices devices) {
  Course course = {.attempt = {devices}, .alone = !policy_.concurrent};
  for (const DevicePointer& device : devices) {
    if (is_set_aside(device)) {
      leave(course, device);
    }
  }
  const std::lock_guard lock(mutex_);
  course.attempt.limits = limits_;
  return course;
}

bool Recovery::leave(Course& course, const DevicePointer& device) {
  Devices rest = course.attempt.devices;
  if (std::erase(rest, device) == 0) {
    return false;  // A step is pinned to it.
  }
  course.left.insert(device);
  for (const DevicePointer& other : policy_.devices) {
    if (rest.empty() && !course.left.contains(other) && !is_set_aside(other)) {
      rest = {other};
    }
  }
  if (rest.empty()) {
    const DevicePointer host = runtime_.devices().native();
    if (!runtime_.options().fallback || course.left.contains(host)) {
      return false;
    }
    rest = {host};
    course.alone = true;  // The number in flight was chosen for another device's memory.
  }
  course.attempt.devices = std::move(rest);
  course.attempt.limits.erase(device);
  course.short_device = nullptr;
  course.cuts = 0;
  return true;
}

bool Recovery::after_shortage(Course& course, const Error& error) {
  Attempt& attempt = course.attempt;
  DevicePointer device = blamed(attempt, Kind::out_of_memory, course.start);
  if (device) {
    course.full_device = device;
    if (!std::exchange(course.alone, true)) {
      return true;
    }
    if (course.cuts < divisors.size()) {
      int64_t& limit = attempt.limits.try_emplace(device, device->budget()).first->second;
      limit = std::min(limit, attempt.peaks[device]) / divisors[course.cuts++];
      course.short_device = device;
      return true;
    }
  } else if (course.short_device) {
    device = course.short_device;  // The planner found no tile that is small enough.
  } else {
    // The limits that suited other work may be too tight for this.
    return !std::exchange(attempt.limits, {}).empty();
  }
  if (device->native() || !leave(course, device)) {
    return false;
  }
  runtime_.services().warn(fmt::format("{} is out of memory, so its work moves to {}", device->id(),
                                       attempt.devices.front()->id()));
  runtime_.services().log(VX_LOG_DEBUG, error.what());
  return true;
}

bool Recovery::after_failure(Course& course, const Error& error) {
  const DevicePointer device = blamed(course.attempt, Kind::device, course.start);
  if (!policy_.outlives_devices || !device || device->native() || !leave(course, device)) {
    return false;
  }
  const std::string& heir = course.attempt.devices.front()->id();
  runtime_.services().warn(
      fmt::format("{} failed, so its work moves to {}: {}", device->id(), heir, error.what()));
  const std::lock_guard lock(mutex_);
  ++failures_in_a_row_[device];
  failures_.try_emplace(device->id(), fmt::format("{} failed, and its work moved to {}: {}",
                                                  device->id(), heir, error.what()));
  return true;
}

void Recovery::take_turn(Course& course, const std::function<void(Attempt&)>& work) {
  std::unique_lock exclusive(memory_, std::defer_lock);
  std::shared_lock shared(memory_, std::defer_lock);
  {
    const std::lock_guard lock(turnstile_);
    course.alone ? exclusive.lock() : shared.lock();
  }
  // Within the turn, or other work that runs alone could meet buffers that are being freed.
  if (const DevicePointer device = std::exchange(course.full_device, nullptr)) {
    free_idle_buffers(*device);
  }
  course.attempt.peaks.clear();
  course.start = Clock::now();
  work(course.attempt);
}

void Recovery::note_success(const Course& course) {
  const DevicePointer& device = course.short_device;
  if (device) {
    runtime_.services().warn(
        fmt::format("{} ran out of memory, so its work is now cut to fit in {}", device->id(),
                    size_text(course.attempt.limits.at(device))));
  }
  const std::lock_guard lock(mutex_);
  failures_in_a_row_.erase(course.attempt.devices.front());
  if (device) {
    limits_[device] = course.attempt.limits.at(device);
  }
}

void Recovery::run(Devices devices, const std::function<void(Attempt&)>& work) {
  Course course = start(std::move(devices));
  std::optional<Error> first;
  for (;;) {
    try {
      take_turn(course, work);
      note_success(course);
      return;
    } catch (const Error& error) {
      if ((error.kind() == Kind::out_of_memory && after_shortage(course, error)) ||
          (error.kind() == Kind::device && after_failure(course, error))) {
        first = first.value_or(error);
        continue;
      }
      // A shortage that no plan cured is better told by the driver than by the planner.
      if (first && first->kind() == Kind::out_of_memory && error.kind() == first->kind()) {
        throw Error(*first);
      }
      if (first && error.kind() == Kind::unsupported) {
        fail(first->kind(), "{}\n{}", first->what(), error.what());
      }
      throw;
    }
  }
}

Names Recovery::failures() {
  Names lines;
  const std::lock_guard lock(mutex_);
  for (const auto& [device, line] : failures_) {
    lines.push_back(line);
  }
  return lines;
}

}  // namespace voxloom::host
