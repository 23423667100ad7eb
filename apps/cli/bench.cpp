#include "arguments.hpp"
#include "printing.hpp"

namespace cli {

ExitStatus bench(const CommandLine& line, const voxloom::Context& context) {
  const voxloom::Benchmark result = context.bench(pipeline_from(line), line.repeat);
  if (line.json) {
    print_json({{"device", result.device},
                {"name", result.device_name},
                {"first_ms", result.first_ms},
                {"median_ms", result.median_ms},
                {"min_ms", result.min_ms},
                {"host_ms", result.host_ms},
                {"copy_gb_s", result.copy_gb_s}});
    return all_done;
  }
  print_rows({{"device", fmt::format("{} ({})", result.device, result.device_name)},
              {"first run", fmt::format("{:.3f} ms", result.first_ms)},
              {"median", fmt::format("{:.3f} ms, of {} runs", result.median_ms, line.repeat)},
              {"fastest", fmt::format("{:.3f} ms", result.min_ms)},
              {"host to host", fmt::format("{:.3f} ms", result.host_ms)},
              {"a plain copy", fmt::format("{:.1f} GB/s, read plus written", result.copy_gb_s)}});
  return all_done;
}

}  // namespace cli
