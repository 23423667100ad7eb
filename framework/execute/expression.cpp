#include "execute/expression.hpp"

#include "execute/evaluation.hpp"
#include "map.kernel.h"

namespace voxloom::host {
namespace {

constexpr uint32_t threads_per_group = 256;

/// Vectors for each thread. A long expression hides the latency of its own loads.
int vectors_for(const Program& program) { return program.instructions.size() <= 24 ? 2 : 1; }

KernelWriter writer_for(const BoundProgram& expression, const View& target) {
  KernelWriter writer(map_kernel.name);
  writer.add_type("Pixel", target.type);
  writer.add_constant("VECTORS", vectors_for(expression.program));
  writer.add_scalar("count", vx::scalar(static_cast<int32_t>(vx::element_count(target.region))));
  writer.add_input("source", expression);
  writer.add_output("target", target.type, storing(target.type, target.region), target);
  return writer;
}

}  // namespace

void compute_expression(const BoundProgram& expression, const View& target, Lane& lane) {
  if (lane.device().native()) {
    Evaluation(expression, lane.device()).compute_all(nullptr, target.data());
    return;
  }
  const uint32_t threads = std::min(threads_per_group, lane.device().info().largest_group);
  const int64_t per_group = threads * 4 * vectors_for(expression.program);
  const std::array<uint32_t, 3> group_size = {threads, 1, 1};
  const std::array<uint32_t, 3> groups = {
      static_cast<uint32_t>(vx::divide_up(vx::element_count(target.region), per_group)), 1, 1};
  writer_for(expression, target).launch(map_kernel.text, group_size.data(), groups.data(), lane);
}

std::string expression_source(const BoundProgram& expression) {
  const View target{nullptr, 0, expression.program.type(), expression.region};
  return writer_for(expression, target).text() + map_kernel.text;
}

}  // namespace voxloom::host
