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
  std::vector<Span> spans;
  for (Entry& entry : std::exchange(entries_, {})) {
    Lane& lane = *entry.lane;
    if (entry.begin) {
      const auto [moment, is_new] = moments.try_emplace(&lane.device());
      if (is_new) {
        moment->second.first = device_time(lane, lane.record());
        moment->second.second = now_ms();
      }
      const auto host_ms = [&, both = moment->second](const Event& event) {
        const auto before = static_cast<int64_t>(both.first - device_time(lane, event));
        return both.second - static_cast<double>(before) / 1e6;
      };
      entry.span.start_ms = host_ms(entry.begin);
      entry.span.duration_ms = host_ms(entry.end) - entry.span.start_ms;
    }
    spans.push_back(std::move(entry.span));
  }
  return spans;
}

}  // namespace voxloom::host
