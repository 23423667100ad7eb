#include "execute/trace.hpp"

#include <algorithm>
#include <map>

namespace voxloom::host {

double Trace::now_ms() const {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_)
      .count();
}

void Trace::time(Trace* trace, Lane& lane, const std::function<Span()>& span,
                 const std::function<void()>& work) {
  if (trace == nullptr) {
    work();
    return;
  }
  const bool on_host = lane.device().native();
  Entry entry{span(), &lane, on_host ? nullptr : lane.record()};
  entry.span.device = lane.device().id();
  entry.span.start_ms = trace->now_ms();
  work();
  entry.span.duration_ms = trace->now_ms() - entry.span.start_ms;
  entry.end = on_host ? nullptr : lane.record();
  const std::lock_guard lock(trace->mutex_);
  auto& lanes = trace->lanes_;
  entry.span.queue = static_cast<int>(std::ranges::find(lanes, &lane) - lanes.begin());
  if (entry.span.queue == std::ssize(lanes)) {
    lanes.push_back(&lane);
  }
  trace->entries_.push_back(std::move(entry));
}

std::vector<Span> Trace::take() {
  const std::lock_guard lock(mutex_);
  const auto device_time = [](Lane& lane, const Event& event) {
    uint64_t nanoseconds = 0;
    lane.wait(event, &nanoseconds);
    return nanoseconds;
  };
  // For each device, one moment on both clocks.
  std::map<Device*, std::pair<uint64_t, double>> moments;
  const auto host_ms = [&](Lane& lane, const Event& event) {
    if (!moments.contains(&lane.device())) {
      const uint64_t present = device_time(lane, lane.record());
      moments[&lane.device()] = {present, now_ms()};
    }
    const auto [on_device, on_host] = moments[&lane.device()];
    const auto before = static_cast<int64_t>(on_device - device_time(lane, event));
    return on_host - static_cast<double>(before) / 1e6;
  };
  std::vector<Span> spans;
  for (Entry& entry : std::exchange(entries_, {})) {
    try {
      if (entry.begin) {
        entry.span.start_ms = host_ms(*entry.lane, entry.begin);
        entry.span.duration_ms = host_ms(*entry.lane, entry.end) - entry.span.start_ms;
      }
      spans.push_back(std::move(entry.span));
    } catch (const Error&) {
      entry.lane->device().services().warn(
          fmt::format("{} has failed, so the trace lacks its work", entry.span.device));
    }
  }
  return spans;
}

}  // namespace voxloom::host
