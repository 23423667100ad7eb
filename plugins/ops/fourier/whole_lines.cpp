#include "whole_lines.hpp"

#include <bit>
#include <numbers>

#include <voxloom/sdk/passes.hpp>

#include "whole_lines.kernel.h"

namespace fourier {
namespace {

struct Group {
  unsigned threads;
  int64_t shared_bytes;
};

/// Small groups hide each other's barriers, so they are used while they hold enough lines.
constexpr Group small_group = {128, 20 << 10};
constexpr int64_t enough_lines = 8;
/// Its longest lines take five sweeps, which fit the kernel's word.
constexpr Group large_group = {256, 40 << 10};

struct Sweep {
  int64_t rows = 1;
  int64_t columns = 1;
};

/// As few as there can be. The largest radices are columns, and the smallest of those get the rest.
std::vector<Sweep> sweeps_of(int64_t length) {
  std::vector<int64_t> radices;
  for (const int64_t radix : {5, 4, 3, 2}) {
    for (; length % radix == 0; length /= radix) {
      radices.push_back(radix);
    }
  }
  const size_t count = std::max<size_t>((radices.size() + 1) / 2, std::ranges::count(radices, 5));
  std::vector<Sweep> sweeps(count);
  for (size_t index = 0; index < radices.size(); ++index) {
    (index < count ? sweeps[index].columns : sweeps[2 * count - 1 - index].rows) = radices[index];
  }
  return sweeps;
}

int64_t packed(std::span<const Sweep> sweeps) {
  int64_t word = 0;
  for (size_t index = 0; index < sweeps.size(); ++index) {
    word |= (sweeps[index].columns << 2 | (sweeps[index].rows - 1)) << 5 * index;
  }
  return word;
}

struct Layout {
  std::vector<Sweep> sweeps;
  int64_t part_pitch;
  int64_t line_pitch;
  int64_t cells;
  unsigned threads;
};

Layout layout_of(const vx::Call& call, int64_t length) {
  std::vector<Sweep> sweeps = sweeps_of(length);
  // Odd pitches spread neighbouring threads over the banks.
  const int64_t parts = sweeps[0].rows * sweeps[0].columns;
  const int64_t part_pitch = length / parts | 1;
  const int64_t line_pitch = parts * part_pitch | 1;
  const int64_t cell_bytes = 2 * vx::type_bytes(call.output().type);
  const Group group = enough_lines * line_pitch * cell_bytes <= small_group.shared_bytes
                          ? small_group
                          : large_group;
  // Some drivers keep a little shared memory for themselves.
  const int64_t bytes = std::min<int64_t>(call.device().shared_memory - 256, group.shared_bytes);
  return {std::move(sweeps), part_pitch, line_pitch, bytes / cell_bytes,
          std::min(group.threads, call.device().largest_group)};
}

}  // namespace

bool fits_whole_lines(const vx::Call& call, const Shape& shape, int axis) {
  const Layout layout = layout_of(call, shape[axis]);
  // A lone line with gaps between its points would waste most of each read.
  return layout.cells / layout.line_pitch >= (stride_of(shape, axis) == 1 ? 1 : 2);
}

void transform_whole_lines(const vx::Call& call, Field& field, int axis, const Field& roots) {
  Shape shape = field.shape;
  const int64_t length = shape[axis] = roots.shape[VX_X];
  const Layout layout = layout_of(call, length);
  const int64_t lane_bits = std::bit_width<uint64_t>(layout.cells / layout.line_pitch) - 1;
  const int64_t lines = size_of(shape) / length;
  Field result = new_field(call, shape);
  constexpr double turn = -2 * std::numbers::pi;
  call.launch(whole_lines_kernel,
              vx::group_grid(vx::divide_up(lines, int64_t{1} << lane_bits), layout.threads),
              {{"Real", vx::type(call.output().type)},
               {"CELLS", layout.cells},
               {"line_count", lines},
               {"lane_bits", lane_bits},
               {"stride", stride_of(shape, axis)},
               {"points", length},
               {"given_points", field.shape[axis]},
               {"sweeps", packed(layout.sweeps)},
               {"line_pitch", layout.line_pitch},
               {"part_pitch", layout.part_pitch},
               {"sine_third", std::sin(turn / 3)},
               {"cosine_fifth", std::cos(turn / 5)},
               {"sine_fifth", std::sin(turn / 5)},
               {"cosine_fifths", std::cos(2 * turn / 5)},
               {"sine_fifths", std::sin(2 * turn / 5)},
               {"root_reals", roots.reals},
               {"root_imaginaries", roots.imaginaries},
               {"reals", field.reals},
               {"imaginaries", field.imaginaries},
               {"new_reals", result.reals},
               {"new_imaginaries", result.imaginaries}});
  field = std::move(result);
}

}  // namespace fourier
