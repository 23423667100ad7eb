// A program with the data that it reads.
#pragma once

#include "expr/program.hpp"
#include "image/view.hpp"

namespace voxloom::host {

struct BoundProgram {
  /// A view for an image operand, and a number for a scalar one.
  struct Datum {
    View view{};
    vx_scalar number{};
  };

  Program program{};
  /// What a flat index counts through.
  vx_region region{};
  /// One for each operand. Casts that are added later keep the operands' order.
  std::vector<Datum> data{};

  /// Whether the flat index also serves for an image operand.
  [[nodiscard]] bool is_flat(size_t operand) const {
    const Operand& which = program.operands[operand];
    const auto shifts_it = [&](const Operand& other) {
      return other.is_shifted() && other.value == which.value;
    };
    return which.form == Operand::Form::image && std::ranges::none_of(program.operands, shifts_it);
  }
};

/// The program that gives a view's pixels as they are.
BoundProgram reading(const View& view);
/// The program that stores a kernel's results as they are.
BoundProgram storing(vx_type type, const vx_region& region);

BoundProgram giving(BoundProgram load, vx_type type);
/// For a kernel that stores `type`, which is first cast to what the program expects.
BoundProgram taking(BoundProgram store, vx_type type);

}  // namespace voxloom::host
