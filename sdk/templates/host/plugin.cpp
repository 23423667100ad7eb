// An operation in plain host code. In a GPU pipeline, its step moves to the CPU and back.
#include <numeric>

#include <voxloom/sdk/plugin.hpp>

namespace {

void infer(const vx::Step&, vx::Outputs outputs) { outputs[0]->type = VX_FLOAT64; }

/// Tiles are whole along these axes.
uint32_t line_axes(const vx::Step&) { return vx::axis_bit(VX_X); }

void run(const vx::Call& call) {
  const int64_t width = call.region().extent[VX_X];
  const int64_t rows = vx::element_count(call.region()) / width;
  // These convert from and to whatever types the images have.
  const vx::Reader<double> source = call.reader<double>();
  const vx::Writer<double> target = call.writer<double>();
  vx::parallel_for(call.host(), rows, [&](int64_t row, int) {
    call.progress(static_cast<double>(row) / static_cast<double>(rows));
    std::vector<double> values(width);
    source.copy(row * width, width, values.data());
    std::partial_sum(values.begin(), values.end(), values.begin());
    target.copy(row * width, width, values.data());
  });
}

}  // namespace

VX_PLUGIN("my_plugin", "0.1.0", plugin) {
  plugin.add({.name = "my_plugin",
              .summary = "The running sum along x.",
              .flags = VX_OPERATION_NATIVE | VX_OPERATION_READS_ROWS,
              .infer = infer,
              .tiling = VX_TILING_LINES,
              .line_axes = line_axes,
              .run = run});
}
