// Operations that reverse, drop or reorder axes.
#include "geometry.hpp"
#include "index_map.hpp"

namespace geometry {
namespace {

IndexMap flip_map(const vx::Step& step) {
  IndexMap map;
  map.reverse(present_axis(step), step.input());
  return map;
}

IndexMap slice_map(const vx::Step& step) {
  const int axis = present_axis(step);
  const int64_t length = step.input().shape[axis];
  const int64_t index = step.has("index") ? step.number<int64_t>("index") : length / 2;
  if (index >= length) {
    throw vx::invalid(vx::text("`index` must be below ", length, ", the image's length along ",
                               vx::axis_letters[axis]),
                      "index");
  }
  IndexMap map{sources_without(axis)};
  map.first[std::max<int>(axis, VX_Z)] = index;
  return map;
}

void infer_slice(const vx::Step& step, vx::Outputs outputs) {
  const int axis = present_axis(step);
  const IndexMap map = slice_map(step);
  vx_image_info moved = step.input();
  if (axis <= VX_Z) {
    Point index{};
    index[axis] = static_cast<double>(map.first[VX_Z]);
    move_origin(moved, index);
  }
  *outputs[0] = without_axis(moved, axis);
}

std::string letters_of(const vx::Step& step, const char* parameter) {
  return step.has(parameter) ? step.argument(parameter).text : vx::axes_text(step.input());
}

/// The mask of the result's axes.
uint32_t named_axes(const vx::Step& step) {
  const std::string names = letters_of(step, "names");
  vx_image_info named{};
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    named.axes |= names.find(vx::axis_letters[axis]) != std::string::npos ? vx::axis_bit(axis) : 0;
  }
  const std::string own = vx::axes_text(step.input());
  if (vx::axes_text(named) != names || names.size() != own.size() || !vx::has_axis(named, VX_X) ||
      (vx::has_axis(named, VX_Z) && !vx::has_axis(named, VX_Y))) {
    throw vx::invalid(vx::text("`names` needs ", own.size(),
                               " of the letters tczyx, in that order, with x, and y whenever z"),
                      "names");
  }
  return named.axes;
}

IndexMap permutation_map(const vx::Step& step) {
  const std::string own = vx::axes_text(step.input());
  std::string order = letters_of(step, "order");
  if (!std::ranges::is_permutation(order, own)) {
    throw vx::invalid("`order` must list each of the image's axes once, and they are " + own,
                      "order");
  }
  const uint32_t axes = named_axes(step);
  IndexMap map;
  int absent = 0;
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    if ((axes & vx::axis_bit(axis)) != 0) {
      map.sources[axis] = static_cast<int>(vx::axis_letters.find(order.back()));
      order.pop_back();
      continue;
    }
    while (vx::has_axis(step.input(), absent)) {
      ++absent;
    }
    map.sources[axis] = absent++;
  }
  return map;
}

/// For each physical axis, the image's axis that runs most nearly along it. The closest pair is
/// matched first, as in ITK's DICOMOrientImageFilter.
std::array<int, 3> nearest_axes(const vx_image_info& image) {
  std::array<int, 3> axes = {-1, -1, -1};
  const int rank = vx::spatial_rank(image);
  for (int matched = 0; matched < rank; ++matched) {
    int best = -1;
    for (int index = 0; index < 9; ++index) {
      const bool is_free = std::max(index / 3, index % 3) < rank && axes[index / 3] < 0 &&
                           std::ranges::count(axes, index % 3) == 0;
      if (is_free &&
          (best < 0 || std::abs(image.direction[index]) > std::abs(image.direction[best]))) {
        best = index;
      }
    }
    axes[best / 3] = best % 3;
  }
  return axes;
}

IndexMap orientation_map(const vx::Step& step) {
  constexpr std::string_view sides = "LRPASI";
  const std::string_view to = step.argument("to").text;
  const vx_image_info& image = step.input();
  const int rank = vx::spatial_rank(image);
  uint32_t seen = 0;
  for (const char letter : to) {
    const size_t side = sides.find(letter);
    if (side == std::string_view::npos || (seen & (1U << side / 2)) != 0) {
      throw vx::invalid("`to` needs one letter each of L or R, P or A, and S or I, as in RAS",
                        "to");
    }
    seen |= 1U << side / 2;
  }
  const std::array<int, 3> nearest = nearest_axes(image);
  IndexMap map;
  for (int axis = 0; axis < rank; ++axis) {
    const size_t side = axis < std::ssize(to) ? sides.find(to[axis]) : sides.size();
    if (std::cmp_greater_equal(side / 2, rank)) {
      throw vx::invalid(vx::text("`to` must start with a side for each of the image's ", rank,
                                 " spatial axes, from ", sides.substr(0, size_t{2} * rank)),
                        "to");
    }
    map.sources[axis] = nearest[side / 2];
    if ((image.direction[3 * (side / 2) + map.sources[axis]] < 0) != (side % 2 == 1)) {
      map.reverse(axis, image);
    }
  }
  return map;
}

void infer_orientation(const vx::Step& step, vx::Outputs outputs) {
  const IndexMap map = orientation_map(step);
  vx_image_info& image = *outputs[0] = rearranged(step.input(), map.sources, step.input().axes);
  Point corner{};
  std::copy_n(map.first.begin(), corner.size(), corner.begin());
  move_origin(image, corner);
  for (int index = 0; index < 9; ++index) {
    // Adding zero keeps -0 out of headers.
    image.direction[index] = image.direction[index] * static_cast<double>(map.step[index % 3]) + 0;
  }
}

}  // namespace

std::vector<vx::Operation> axis_operations() {
  return {
      copying<flip_map>({.name = "flip",
                         .summary = "Mirrors the voxels along an axis. The geometry stays.",
                         .parameters = {axis_parameter("The axis to reverse.")},
                         .infer = [](const vx::Step& step, vx::Outputs) { present_axis(step); }}),
      copying<slice_map>({.name = "slice",
                          .summary = "Keeps one index along an axis, and drops that axis.",
                          .help = "The spatial axes that are left become x and y.",
                          .parameters = {axis_parameter("The axis to drop; c picks a channel."),
                                         {.name = "index",
                                          .kind = VX_PARAMETER_INTEGER,
                                          .help = "From 0; by default the middle.",
                                          .minimum = 0,
                                          .flags = VX_PARAMETER_OPTIONAL}},
                          .infer = infer_slice}),
      copying<permutation_map>(
          {.name = "permute_axes",
           .summary = "Reorders or renames the axes.",
           .help = "Among x, y and z the geometry follows, so each voxel keeps its place.",
           .parameters =
               {optional_parameter("order", VX_PARAMETER_TEXT,
                                   "The image's axes in their new order, slowest first, as in "
                                   "NumPy's transpose: zxy swaps x and y."),
                optional_parameter("names", VX_PARAMETER_TEXT,
                                   "What they are then called; by default the same letters as "
                                   "before. tyx turns a volume into a film.")},
           .flags = VX_OPERATION_ALL_AXES,
           .infer =
               [](const vx::Step& step, vx::Outputs outputs) {
                 *outputs[0] =
                     rearranged(step.input(), permutation_map(step).sources, named_axes(step));
               }}),
      copying<orientation_map>(
          {.name = "reorient",
           .summary = "Flips and permutes so that x, y and z increase towards the given sides.",
           .help = "Each voxel keeps its place, so an oblique image stays oblique.",
           .parameters = {{"to", VX_PARAMETER_TEXT,
                           "Left or right, posterior or anterior, superior or inferior, in any "
                           "order: RAS, LPS, PIR.",
                           "LPS"}},
           .infer = infer_orientation})};
}

}  // namespace geometry
