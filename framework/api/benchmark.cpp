#include "api/memory_run.hpp"
#include "device/staging.hpp"
#include "execute/expression.hpp"

namespace voxloom::host {
namespace {

/// In milliseconds, and in order.
std::vector<double> times_of(int repeats, const std::function<void()>& work) {
  std::vector<double> times;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    work();
    times.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
            .count());
  }
  std::ranges::sort(times);
  return times;
}

double median_of(const std::vector<double>& sorted) {
  return (sorted[sorted.size() / 2] + sorted[(sorted.size() - 1) / 2]) / 2;
}

double copy_bandwidth(Device& device) {
  const int64_t ample = int64_t{device.is(VX_DEVICE_GPU) ? 512 : 128} << 20;
  const int64_t bytes = std::min(
      {ample, device.budget() / 4, static_cast<int64_t>(device.info().largest_allocation)});
  Lane& lane = device.lane();
  const BufferPointer source = lane.allocate(bytes);
  const BufferPointer target = lane.allocate(bytes);
  lane.fill(*source, bytes, 0x9e3779b9);
  const auto copy = [&] {
    lane.copy(linear_copy(source->handle, 0, target->handle, 0, bytes));
    lane.finish();
  };
  // Some drivers copy with an engine that is slower than a kernel.
  const vx_region words = {{}, {bytes / 4, 1, 1, 1, 1}};
  const auto copy_by_kernel = [&] {
    compute_expression(reading({source, 0, VX_UINT32, words}), {target, 0, VX_UINT32, words}, lane);
    lane.finish();
  };
  const double time =
      std::min(median_of(times_of(7, copy)), median_of(times_of(7, copy_by_kernel)));
  return 2 * static_cast<double>(bytes) / time / 1e6;
}

}  // namespace

Benchmark benchmark(const MemoryRun& run, const MemoryRun& from_host, int repeats) {
  const auto once = [&] { std::ignore = run.run(); };
  Benchmark result{run.device()->id(), run.device()->info().name, times_of(1, once).front()};
  const std::vector<double> times = times_of(repeats, once);
  result.median_ms = median_of(times);
  result.min_ms = times.front();
  const auto round_trip = [&] {
    for (const auto& [name, value] : from_host.run()) {
      std::ignore = std::holds_alternative<Image>(value) ? std::get<Image>(value).data() : nullptr;
    }
  };
  result.host_ms = run.device()->native() ? result.median_ms
                                          : median_of(times_of(std::min(repeats, 5), round_trip));
  result.copy_gb_s = copy_bandwidth(*run.device());
  return result;
}

}  // namespace voxloom::host
