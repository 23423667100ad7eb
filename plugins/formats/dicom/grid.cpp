#include "grid.hpp"

#include <map>

#include "storage/space.hpp"

namespace dicom {
namespace {

/// Positions are rounded in files. This much of a gap or a pixel is put down to that.
constexpr double tolerance = 0.02;

auto time_order(const Slice& slice) {
  const Frame& frame = *slice.frame;
  return std::tuple(frame.time_point, frame.acquisition, frame.clock, frame.delay, frame.instance,
                    frame.index);
}

const Vector& place_of(const Stack& position) { return position[0].frame->position; }

std::vector<Stack> by_position(Stack stack, const Vector& normal) {
  const Frame& first = *stack[0].frame;
  const auto height = [&](const Slice& slice) {
    return first.placed ? dot(slice.frame->position, normal) : slice.frame->instance;
  };
  std::ranges::stable_sort(stack, {}, height);
  const double same = tolerance * std::ranges::min(first.spacing);
  std::vector<Stack> positions;
  for (const Slice& slice : stack) {
    if (positions.empty() || !first.placed || height(slice) - height(positions.back()[0]) > same) {
      positions.emplace_back();
    }
    positions.back().push_back(slice);
  }
  const auto [fewest, most] = std::ranges::minmax_element(positions, {}, &Stack::size);
  if (fewest->size() != most->size()) {
    throw vx::file_error(vx::text(
        "its positions repeat unevenly: the one at ", height((*most)[0]), " mm has ", most->size(),
        " slices, such as ", most->back().name(), ", and the one at ", height((*fewest)[0]),
        " mm has ", fewest->size(), "; add the missing slices, or move the extra ones out"));
  }
  return positions;
}

/// Gives the number of channels. Slices that do not fall into equal channels are all time points.
int64_t order_repeats(std::vector<Stack>& positions) {
  const auto census = [](const Stack& position) {
    std::map<decltype(Frame::channel), size_t> counts;
    for (const Slice& slice : position) {
      ++counts[slice.frame->channel];
    }
    return counts;
  };
  const auto channels = census(positions[0]);
  const bool regular =
      std::ranges::all_of(channels,
                          [&](const auto& channel) {
                            return channel.second * channels.size() == positions[0].size();
                          }) &&
      std::ranges::all_of(positions, [&](const Stack& other) { return census(other) == channels; });
  for (Stack& position : positions) {
    std::ranges::stable_sort(position, {}, time_order);
    if (regular) {
      std::ranges::stable_sort(position, {},
                               [](const Slice& slice) { return slice.frame->channel; });
    }
  }
  return regular ? std::ssize(channels) : 1;
}

/// 0 unless the time points are evenly spaced.
double time_step_of(const Grid& grid) {
  for (const auto member : {&Frame::delay, &Frame::clock}) {
    const auto seconds = [&](int64_t time) { return grid.at(0, 0, time).frame->*member; };
    const double step = (seconds(grid.times - 1) - seconds(0)) / (grid.times - 1);
    bool even = step > 0 && std::isfinite(step);
    for (int64_t time = 1; time < grid.times; ++time) {
      even = even && std::abs(seconds(time) - seconds(time - 1) - step) < 0.1 * step;
    }
    if (even) {
      return std::round(step * 1e6) / 1e6;
    }
  }
  return 0;
}

/// The distance of each position from the first, along the line to the last.
std::vector<double> distances_of(const std::vector<Stack>& positions) {
  const Vector span = difference(place_of(positions.back()), place_of(positions[0]));
  const Frame& first = *positions[0][0].frame;
  const double height = dot(span, first.normal());
  const double slack = std::max(first.spacing[0], first.spacing[1]) / 2;
  std::vector<double> distances;
  for (const Stack& position : positions) {
    const double share =
        positions.size() == 1
            ? 0
            : dot(difference(place_of(position), first.position), first.normal()) / height;
    for (const Slice& slice : position) {
      const double aside =
          length(difference(slice.frame->position, moved(first.position, span, share)));
      if (aside > slack) {
        throw vx::file_error(vx::text("its slices do not lie on one line: ", slice.name(), " is ",
                                      aside, " mm off it; give each stack a folder of its own"));
      }
    }
    distances.push_back(share * length(span));
  }
  return distances;
}

bool is_even(const std::vector<double>& distances) {
  const double gap = distances.back() / (std::ssize(distances) - 1);
  for (int64_t index = 1; index < std::ssize(distances); ++index) {
    if (std::abs(distances[index] - index * gap) > tolerance * gap) {
      return false;
    }
  }
  return true;
}

vx::Error uneven(const std::vector<double>& gaps, const std::vector<Stack>& positions) {
  std::vector<std::string> runs;
  for (size_t first = 0, last = 0; first < gaps.size(); first = last) {
    while (last < gaps.size() && std::abs(gaps[last] - gaps[first]) <= 1e-3 * gaps[first]) {
      ++last;
    }
    runs.push_back(vx::text(gaps[first], " mm",
                            last - first > 1 ? vx::text(" x ", last - first) : "", " after ",
                            positions[first][0].name()));
  }
  return vx::file_error(vx::text(
      "its slices are unevenly spaced, with gaps from ", std::ranges::min(gaps), " to ",
      std::ranges::max(gaps), " mm: ", listed(runs),
      "; add any that are missing, or add #gaps=resample to the path to interpolate onto an even "
      "grid"));
}

/// From the first slice to the last, as near to the median gap as fits.
std::vector<Grid::Plane> resampled(const std::vector<double>& distances, std::vector<double> gaps) {
  constexpr double most_planes = 100'000;
  std::ranges::sort(gaps);
  const double steps = std::round(distances.back() / gaps[(gaps.size() - 1) / 2]);
  if (steps > most_planes) {
    throw vx::file_error(vx::text("resampling its gaps of ", gaps.front(), " to ", gaps.back(),
                                  " mm would make ", steps, " planes; move the stray slices out"));
  }
  std::vector<Grid::Plane> planes;
  int64_t below = 0;
  for (int64_t index = 0; index < static_cast<int64_t>(steps); ++index) {
    const double distance = distances.back() * index / steps;
    const double rounding = 1e-6 * distances.back() / steps;
    while (distances[below + 1] <= distance + rounding) {
      ++below;
    }
    const double beyond = distance - distances[below];
    planes.push_back(
        {below, beyond < rounding ? 0 : beyond / (distances[below + 1] - distances[below])});
  }
  planes.push_back({std::ssize(distances) - 1, 0});
  return planes;
}

std::vector<Grid::Plane> planes_of(const std::vector<Stack>& positions, bool resample) {
  if (positions[0][0].frame->placed) {
    const std::vector<double> distances = distances_of(positions);
    if (!is_even(distances)) {
      std::vector<double> gaps;
      for (size_t index = 1; index < distances.size(); ++index) {
        gaps.push_back(distances[index] - distances[index - 1]);
      }
      if (!resample) {
        throw uneven(gaps, positions);
      }
      return resampled(distances, gaps);
    }
  }
  std::vector<Grid::Plane> planes(positions.size());
  for (int64_t index = 0; index < std::ssize(planes); ++index) {
    planes[index] = {index, 0};
  }
  return planes;
}

void set_geometry(const Grid& grid, vx_image_info& info, const vx_sink* warnings) {
  const Frame& first = *grid.positions[0][0].frame;
  storage::Space space;
  space.origin = first.position;
  space.steps = {scaled(first.along_row, first.spacing[0]),
                 scaled(first.along_column, first.spacing[1]),
                 scaled(first.normal(), first.spacing[2])};
  if (grid.planes.size() > 1 && first.placed) {
    const Vector span = difference(place_of(grid.positions.back()), first.position);
    const Vector upright = scaled(first.normal(), dot(span, first.normal()));
    // Rounded positions must not pass for a tilt.
    const bool tilted = length(difference(span, upright)) > tolerance * first.spacing[0];
    space.steps[VX_Z] = scaled(tilted ? span : upright, 1.0 / (std::ssize(grid.planes) - 1));
  } else if (grid.planes.size() > 1) {
    vx::warn(warnings, "its slices have no positions, and are in the order of their numbers");
  }
  info.unit = first.calibrated ? VX_UNIT_MM : VX_UNIT_NONE;
  storage::place(info, space, warnings);
}

}  // namespace

Grid arrange(Stack stack, bool resample, vx_image_info& info, const vx_sink* warnings) {
  const Slice first = stack[0];
  Grid grid;
  grid.positions = by_position(std::move(stack), first.frame->normal());
  const int64_t channels = order_repeats(grid.positions);
  grid.times = std::ssize(grid.positions[0]) / channels;
  grid.planes = planes_of(grid.positions, resample);

  const Encoding& encoding = first.encoding();
  const std::array<int64_t, VX_AXIS_COUNT> shape = {encoding.columns, encoding.rows,
                                                    std::ssize(grid.planes),
                                                    channels * encoding.samples, grid.times};
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    if (axis <= VX_Y || shape[axis] > 1) {
      vx::set_axis(info, axis, shape[axis]);
    }
  }
  if (shape[VX_C] == 3 && encoding.samples == 3 && encoding.color != Color::other) {
    info.flags |= VX_IMAGE_COLOR;
  }
  info.time_step = grid.times > 1 ? time_step_of(grid) : 0;
  set_geometry(grid, info, warnings);
  return grid;
}

}  // namespace dicom
