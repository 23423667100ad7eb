// tifffile cuts an array into pages by its last lengths, whatever their names. So a page of a ZYXC
// array may be X high and C wide, and the first axis of a ZYX array may be a page's samples.
#include "shaped.hpp"

#include <nlohmann/json.hpp>

namespace tiff_format::shaped {
namespace {

enum class Role { planes, width, height, samples };

struct Dimension {
  int64_t length;
  char letter;
  Role role = Role::planes;
  int axis = -1;
};

/// Fastest first.
using Dimensions = std::vector<Dimension>;

Dimensions dimensions_in(const std::string& description) {
  auto array = nlohmann::json::parse(description, nullptr, false);
  if (!array.is_object() || !array["shape"].is_array()) {
    return {};
  }
  std::string letters = array["axes"].is_string() ? array["axes"].get<std::string>() : "";
  if (letters.size() != array["shape"].size()) {
    letters.assign(array["shape"].size(), 'Q');
  }
  Dimensions dimensions;
  for (const auto& length : array["shape"]) {
    if (!length.is_number_integer()) {
      return {};
    }
    const auto letter = static_cast<unsigned char>(letters[dimensions.size()]);
    dimensions.push_back({length.get<int64_t>(), static_cast<char>(std::toupper(letter))});
  }
  std::ranges::reverse(dimensions);
  return dimensions;
}

/// Finds the dimensions that lie within a page.
bool match_page(Dimensions& dimensions, const Page& page) {
  auto next = dimensions.begin();
  const auto take = [&](Role role, int64_t length) {
    if (length == 1) {
      return true;
    }
    next =
        std::find_if(next, dimensions.end(), [](const Dimension& one) { return one.length != 1; });
    if (next == dimensions.end() || next->length != length) {
      return false;
    }
    (next++)->role = role;
    return true;
  };
  return (page.planar || take(Role::samples, page.shape.samples)) &&
         take(Role::width, page.shape.width) && take(Role::height, page.shape.height) &&
         (!page.planar || take(Role::samples, page.shape.samples));
}

vx::Error too_many_axes() {
  return vx::file_error(
      "its axes do not fit x, y, z, channels and time; save its parts as separate files");
}

/// Samples and channels may share c. Unnamed dimensions that follow each other may share z.
void assign_axes(Dimensions& dimensions, const vx_sink* warnings) {
  uint32_t taken = 0;
  const auto is_free = [&](int axis) { return (taken & vx::axis_bit(axis)) == 0; };
  bool in_samples = false;
  for (Dimension& one : dimensions) {
    // Samples, and emission wavelengths.
    const bool channels = one.letter == 'S' || one.letter == 'E';
    const size_t axis = std::string_view("XYZCT").find(channels ? 'C' : one.letter);
    if (axis == std::string_view::npos || (one.length == 1 && !is_free(axis))) {
      continue;
    }
    const bool after_samples =
        axis == VX_C && one.role == Role::planes && std::exchange(in_samples, false);
    if (!is_free(axis) && !after_samples) {
      throw too_many_axes();
    }
    in_samples = in_samples || (axis == VX_C && one.role == Role::samples);
    one.axis = static_cast<int>(axis);
    taken |= one.length > 1 ? vx::axis_bit(one.axis) : 0;
  }
  std::erase_if(dimensions, [](const Dimension& one) { return one.axis < 0 && one.length == 1; });
  bool after_unnamed_z = false;
  for (Dimension& one : dimensions) {
    const bool follows = std::exchange(after_unnamed_z, false);
    if (one.axis >= 0) {
      continue;
    }
    const int usual = std::array{VX_Z, VX_X, VX_Y, VX_C}.at(static_cast<size_t>(one.role));
    const std::array<int, 4> choices = {usual, VX_Z, VX_T, VX_C};
    const auto* const choice = std::ranges::find_if(choices, is_free);
    if (!follows && choice == choices.end()) {
      throw too_many_axes();
    }
    one.axis = follows ? VX_Z : *choice;
    if (follows || one.axis != usual) {
      vx::warn(warnings,
               vx::text("its axis of length ", one.length, " is none of TCZYX, and is read ",
                        follows ? "as part of " : "as ", vx::axis_letters[one.axis]));
    }
    taken |= vx::axis_bit(one.axis);
    after_unnamed_z = one.axis == VX_Z && one.role == Role::planes;
  }
}

Stack stack_of(const Dimensions& dimensions, Stack stack) {
  stack.info = vx::blank_info(stack.info.type);
  vx::set_axis(stack.info, VX_Y, 1);
  std::vector<int> unused = {VX_X, VX_Y, VX_Z, VX_C, VX_T};
  std::array<int, 4> axes = {-1, -1, -1, -1};
  std::vector<int> order;
  for (const Dimension& one : dimensions) {
    stack.info.axes |= vx::axis_bit(one.axis);
    if (one.role != Role::planes) {
      stack.info.shape[one.axis] = one.length;
      axes.at(static_cast<size_t>(one.role)) = one.axis;
    }
    if (one.length != 1 && one.role == Role::planes &&
        (order.empty() || order.back() != one.axis)) {
      order.push_back(one.axis);
    }
    if (one.length != 1) {
      std::erase(unused, one.axis);
    }
  }
  // A page that is one pixel wide or high lies along any axis of length 1.
  const auto axis_of = [&](Role role) {
    int axis = axes.at(static_cast<size_t>(role));
    if (axis < 0 && unused.empty()) {
      throw too_many_axes();
    }
    if (axis < 0) {
      axis = unused.front();
      unused.erase(unused.begin());
    }
    return axis;
  };
  stack.width_axis = axis_of(Role::width);
  stack.height_axis = axis_of(Role::height);
  for (const int axis : {VX_C, VX_Z, VX_T, VX_X, VX_Y}) {
    if (axis != stack.width_axis && axis != stack.height_axis &&
        std::ranges::count(order, axis) == 0) {
      order.push_back(axis);
    }
  }
  std::copy_n(order.begin(), stack.order.size(), stack.order.begin());
  stack.sample_axis = stack.samples > 1 ? axis_of(Role::samples) : order[0];
  for (const Dimension& one : dimensions) {
    if (one.role == Role::planes && one.length != 1) {
      const int64_t before = stack.planes_along(one.axis);
      stack.info.shape[one.axis] = stack.thickness(one.axis);
      stack.set_planes(one.axis, std::clamp<int64_t>(one.length, 0, UINT32_MAX) * before);
    }
  }
  return stack;
}

}  // namespace

bool is_truncated(const std::string& description) {
  return description.find(R"("truncated": true)") != std::string::npos;
}

bool read(const Page& first, int64_t pages, Stack& stack, const vx_sink* warnings) {
  Dimensions dimensions = dimensions_in(first.array);
  if (dimensions.empty()) {
    return false;
  }
  const auto stale = [&] {
    vx::warn(warnings, "its description is of another array than its pages hold, and is ignored");
    return false;
  };
  if (!match_page(dimensions, first)) {
    return stale();
  }
  assign_axes(dimensions, warnings);
  Stack named = stack_of(dimensions, stack);
  if (pages == 1 && named.plane_count() > 1 && !is_truncated(first.array)) {
    return stale();
  }
  if (pages > 1) {
    named.require_pages(pages);
  }
  if (named.plane_count() == 1 && pages > 1 && named.info.shape[VX_Z] == 1 &&
      std::ranges::count(named.order, VX_Z) > 0) {
    named.set_planes(VX_Z, pages);
  } else if (pages > named.plane_count()) {
    vx::warn(warnings, vx::text("its description covers ", named.plane_count(), " of its ", pages,
                                " pages, and the others are left out"));
  }
  stack = named;
  return true;
}

}  // namespace tiff_format::shaped
