#include "montage.kernel.h"
#include "pictures.hpp"

namespace pictures {
namespace {

constexpr int64_t longest_side = 1 << 30;

struct Layout {
  explicit Layout(const vx::Step& step)
      : axis(VX_Z + static_cast<int>(step.choice("axis"))),
        every(step.number<int64_t>("every")),
        gap(step.number<int64_t>("gap")),
        cells(vx::divide_up(step.input().shape[axis], every)),
        columns(step.has("columns") ? step.number<int64_t>("columns")
                                    : vx::cast<int64_t>(std::ceil(std::sqrt(cells)))) {}

  int axis;
  int64_t every;
  int64_t gap;
  int64_t cells;
  int64_t columns;
};

void infer(const vx::Step& step, vx::Outputs outputs) {
  const Layout layout(step);
  vx_image_info& picture = *outputs[0];
  if (!vx::has_axis(picture, layout.axis)) {
    throw vx::invalid(vx::text("`axis` is ", vx::axis_letters[layout.axis],
                               ", but the image's axes are ", vx::axes_text(picture)),
                      "axis");
  }
  const std::array counts = {layout.columns, vx::divide_up(layout.cells, layout.columns)};
  for (const int axis : {VX_X, VX_Y}) {
    if (picture.shape[axis] + layout.gap > longest_side / counts[axis]) {
      throw vx::invalid("a side would have more than 2^30 voxels; change `columns` or `every`");
    }
    vx::set_axis(picture, axis, counts[axis] * (picture.shape[axis] + layout.gap) - layout.gap);
  }
  picture.axes &= ~vx::axis_bit(layout.axis);
  picture.shape[layout.axis] = 1;
  picture.spacing[VX_Z] = vx::has_axis(picture, VX_Z) ? picture.spacing[VX_Z] : 1;
  picture.time_step = vx::has_axis(picture, VX_T) ? picture.time_step : 0;
  std::ranges::fill(picture.origin, 0);
  std::ranges::copy(vx::blank_info().direction, picture.direction);
}

/// The planes of as many rows of cells as a region of that height can touch.
vx::Needed input_region(const vx::Step& step, uint32_t, const vx_region& region) {
  const Layout layout(step);
  const vx_image_info& image = step.input();
  const int64_t pitch = image.shape[VX_Y] + layout.gap;
  const int64_t rows = vx::divide_up(region.extent[VX_Y] - 1, pitch) + 1;
  const int64_t cells = std::min(rows * layout.columns, layout.cells);
  const int64_t first = std::min(region.start[VX_Y] / pitch * layout.columns, layout.cells - cells);
  vx::Needed needed{region};
  std::fill_n(needed.region.start, 2, 0);
  std::copy_n(image.shape, 2, needed.region.extent);
  needed.region.start[layout.axis] = first * layout.every;
  needed.region.extent[layout.axis] = (cells - 1) * layout.every + 1;
  return needed;
}

void run(const vx::Call& call) {
  const Layout layout(call);
  const vx_region& region = call.region();
  vx_region grid = region;
  grid.extent[VX_Z] *= region.extent[VX_C] * region.extent[VX_T];
  int64_t inner = 1;
  for (int axis = VX_Z; axis < layout.axis; ++axis) {
    inner *= region.extent[axis];
  }
  call.launch(montage_kernel, vx::voxel_grid(grid),
              {{"Pixel", vx::type(call.input().type)},
               {"width", region.extent[VX_X]},
               {"height", region.extent[VX_Y]},
               {"start_x", region.start[VX_X]},
               {"start_y", region.start[VX_Y]},
               {"plane_width", call.input().shape[VX_X]},
               {"plane_height", call.input().shape[VX_Y]},
               {"gap", layout.gap},
               {"columns", layout.columns},
               {"cells", layout.cells},
               {"every", layout.every},
               {"first_plane", call.input_region().start[layout.axis]},
               {"planes", call.input_region().extent[layout.axis]},
               {"inner", inner},
               {"source", vx::input()},
               {"target", vx::output()}});
}

vx::Parameter count(const char* name, const char* help, const char* preset, double least) {
  return {.name = name,
          .kind = VX_PARAMETER_INTEGER,
          .help = help,
          .default_value = preset,
          .minimum = least,
          .maximum = longest_side,
          .flags = VX_PARAMETER_OPTIONAL};
}

}  // namespace

vx::Operation montage() {
  return {.name = "montage",
          .summary = "Lays the planes along an axis side by side, row by row.",
          .help = "It keeps the type and the spacing. Gaps and spare cells are zero.",
          .outputs = {{"picture"}},
          .parameters = {{"axis", VX_PARAMETER_CHOICE, "The axis to drop.", "z", {"z", "c", "t"}},
                         count("columns", "By default, as many as rows or one more.", nullptr, 1),
                         count("every", "The step from one plane to the next.", "1", 1),
                         count("gap", "Voxels between planes.", "0", 0)},
          .flags = vx::on_every_device | VX_OPERATION_ALL_AXES,
          .infer = infer,
          .tiling = VX_TILING_LOCAL,
          .input_region = input_region,
          .run = run};
}

}  // namespace pictures
