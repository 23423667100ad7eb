#include "execute/evaluation.hpp"

#include <cstring>
#include <numeric>

#include <voxloom/sdk/parallel.hpp>

namespace voxloom::host {
namespace {

constexpr int64_t elements_per_gather = 2048;
constexpr int64_t elements_per_task = 65536;

using Index = std::array<int64_t, 3>;

/// Copies the neighbours of `count` voxels of one row, from the voxel `at` on.
void gather_neighbours(const Operand& operand, const View& view, const Index& at, int64_t count,
                       std::byte* values) {
  const int64_t pixel = vx::type_bytes(view.type);
  const auto source = [&](int axis, int64_t step = 0) {
    return vx::border_index(at[axis] + step + operand.offset[axis] - view.region.start[axis],
                            view.region.extent[axis], operand.border);
  };
  const int64_t y = source(VX_Y);
  const int64_t z = source(VX_Z);
  if (y < 0 || z < 0) {
    std::memset(values, 0, count * pixel);
    return;
  }
  const int64_t width = view.region.extent[VX_X];
  const std::byte* row = view.data() + (z * view.region.extent[VX_Y] + y) * width * pixel;
  for (int64_t done = 0; done < count;) {
    const int64_t unbounded = at[VX_X] + done + operand.offset[VX_X] - view.region.start[VX_X];
    const int64_t x = source(VX_X, done);
    const int64_t run = x == unbounded && x >= 0 ? std::min(count - done, width - x) : 1;
    if (x < 0) {
      std::memset(values + done * pixel, 0, pixel);
    } else {
      std::memcpy(values + done * pixel, row + x * pixel, run * pixel);
    }
    done += run;
  }
}

}  // namespace

Evaluation::Evaluation(BoundProgram bound, Device& device)
    : bound_(std::move(bound)), device_(device) {
  const auto& operands = bound_.program.operands;
  for (size_t index = 0; index < operands.size(); ++index) {
    const bool is_image = operands[index].form == Operand::Form::image;
    gathered_.push_back(operands[index].form == Operand::Form::coordinate ||
                        (is_image && !bound_.is_flat(index)));
  }
  gathered_count_ = std::ranges::count(gathered_, true);
  std::vector<vx_instruction> instructions = bound_.program.instructions;
  for (vx_instruction& instruction : instructions) {
    const uint32_t operand = instruction.operands[0];
    if (instruction.opcode == VX_OP_LOAD && operands[operand].form == Operand::Form::scalar) {
      instruction.opcode = VX_OP_CONSTANT;
      instruction.constant = bound_.data[operand].number;
    }
  }
  const auto list = vx::pointer_list(instructions);
  device.call(device.evaluator().prepare, device.handle(), list.data(), &expression_);
}

Evaluation::~Evaluation() { device_.evaluator().destroy(expression_); }

void Evaluation::gather(size_t operand, int64_t first, int64_t count, std::byte* values) const {
  const Operand& which = bound_.program.operands[operand];
  const vx_region& region = bound_.region;
  const int64_t width = region.extent[VX_X];
  for (int64_t done = 0; done < count;) {
    const int64_t row = (first + done) / width;
    const int64_t x = (first + done) % width;
    const int64_t run = std::min(count - done, width - x);
    const Index at = {region.start[VX_X] + x, region.start[VX_Y] + row % region.extent[VX_Y],
                      region.start[VX_Z] + row / region.extent[VX_Y]};
    std::byte* target = values + done * vx::type_bytes(which.type);
    auto* indices = reinterpret_cast<int32_t*>(target);
    if (which.form == Operand::Form::image) {
      gather_neighbours(which, bound_.data[operand].view, at, run, target);
    } else if (which.value == VX_X) {
      std::iota(indices, indices + run, at[VX_X]);
    } else {
      std::fill_n(indices, run, at[which.value]);
    }
    done += run;
  }
}

void Evaluation::compute(int64_t first, int64_t count, const void* results, void* values) const {
  const auto& operands = bound_.program.operands;
  thread_local std::vector<const void*> streams;
  thread_local std::vector<uint64_t> spare;
  streams.assign(operands.size(), nullptr);
  spare.resize(std::max<size_t>(spare.size(), gathered_count_ * elements_per_gather));
  const int64_t block = gathered_count_ > 0 ? elements_per_gather : count;
  for (int64_t done = 0; done < count; done += block) {
    const int64_t length = std::min(block, count - done);
    uint64_t* next_spare = spare.data();
    for (size_t index = 0; index < operands.size(); ++index) {
      const int64_t pixel = vx::type_bytes(operands[index].type);
      if (gathered_[index]) {
        gather(index, first + done, length, reinterpret_cast<std::byte*>(next_spare));
        streams[index] = std::exchange(next_spare, next_spare + elements_per_gather);
      } else if (operands[index].form == Operand::Form::image) {
        streams[index] = bound_.data[index].view.data() + (first + done) * pixel;
      } else if (operands[index].form == Operand::Form::result) {
        streams[index] = static_cast<const std::byte*>(results) + done * pixel;
      }
    }
    void* target = static_cast<std::byte*>(values) + done * vx::type_bytes(bound_.program.type());
    const vx_status status =
        device_.evaluator().evaluate(expression_, streams.data(), target, length);
    if (status != VX_OK) {
      fail(kind_of(status), "{} failed to evaluate an expression", device_.id());
    }
  }
}

void Evaluation::compute_all(const void* results, void* values) const {
  const auto& operands = bound_.program.operands;
  const auto stored = std::ranges::find(operands, Operand::Form::result, &Operand::form);
  const int64_t result_bytes = stored == operands.end() ? 0 : vx::type_bytes(stored->type);
  const int64_t value_bytes = vx::type_bytes(bound_.program.type());
  vx::parallel_ranges(device_.services().abi(), vx::element_count(bound_.region), elements_per_task,
                      [&](int64_t first, int64_t last, int) {
                        compute(first, last - first,
                                static_cast<const std::byte*>(results) + first * result_bytes,
                                static_cast<std::byte*>(values) + first * value_bytes);
                      });
}

}  // namespace voxloom::host
