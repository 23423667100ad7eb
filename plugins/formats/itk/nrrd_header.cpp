#include "nrrd_header.hpp"

#include <vector>

#include "storage/geometry.hpp"
#include "storage/numbers.hpp"
#include "storage/space.hpp"

namespace itk_formats {
namespace {

/// By vx_type.
constexpr std::array nrrd_types = {nrrdTypeUnknown, nrrdTypeUChar, nrrdTypeChar,  nrrdTypeUShort,
                                   nrrdTypeShort,   nrrdTypeUInt,  nrrdTypeInt,   nrrdTypeULLong,
                                   nrrdTypeLLong,   nrrdTypeFloat, nrrdTypeDouble};

using MallocText = std::unique_ptr<char, decltype(&std::free)>;
/// The stored axis for each of the image's, or null.
using Axes = std::array<const NrrdAxisInfo*, VX_AXIS_COUNT>;

std::string_view text_or_empty(const char* text) { return text != nullptr ? text : ""; }

/// Which axis of the image a stored one is, given those before it.
int role_of(const Nrrd& nrrd, const NrrdAxisInfo& axis, const Axes& taken) {
  const std::string_view label = text_or_empty(axis.label);
  if (axis.kind == nrrdKindTime || label == "time" || label == "t") {
    return VX_T;
  }
  const bool domain = nrrd.spaceDim > 0
                          ? std::isfinite(axis.spaceDirection[0])
                          : axis.kind == nrrdKindUnknown || nrrdKindIsDomain(axis.kind) != 0;
  for (const int role : {VX_X, VX_Y, VX_Z, VX_T}) {
    if (domain && taken[role] == nullptr) {
      return role;
    }
  }
  return VX_C;
}

storage::Vector signs_to_lps(int space) {
  switch (space) {
    case nrrdSpaceRightAnteriorSuperior:
    case nrrdSpaceRightAnteriorSuperiorTime: return {-1, -1, 1};
    case nrrdSpaceLeftAnteriorSuperior:
    case nrrdSpaceLeftAnteriorSuperiorTime: return {1, -1, 1};
    default: return {1, 1, 1};
  }
}

storage::Space read_space(const Nrrd& nrrd, const Axes& axes) {
  storage::Space space;
  const size_t coordinates = std::min(nrrd.spaceDim, 3U);
  for (int index = 0; index < 3; ++index) {
    const NrrdAxisInfo* const axis = axes[index];
    if (axis != nullptr && coordinates > 0) {
      space.steps[index] = {};
      std::copy_n(axis->spaceDirection, coordinates, space.steps[index].begin());
    } else if (axis != nullptr) {
      const bool nodes = axis->center == nrrdCenterNode;
      const double spanned =
          (axis->max - axis->min) / static_cast<double>(axis->size - (nodes ? 1 : 0));
      const double step = std::isfinite(axis->spacing) ? axis->spacing
                          : std::isnormal(spanned)     ? spanned
                                                       : 1;
      space.steps[index][index] = step;
      space.origin[index] = std::isfinite(axis->min) ? axis->min + (nodes ? 0 : step / 2) : 0;
    } else if (index == VX_Z) {
      space.steps[index] = {};
    }
  }
  if (coordinates > 0 && std::isfinite(nrrd.spaceOrigin[0])) {
    std::copy_n(nrrd.spaceOrigin, coordinates, space.origin.begin());
  }
  return space.scaled(signs_to_lps(nrrd.space));
}

void read_geometry(const Nrrd& nrrd, const Axes& axes, vx_image_info& info,
                   const vx_sink* warnings) {
  storage::Vector factors = {1, 1, 1};
  info.unit = VX_UNIT_MM;
  for (int index = 0; index < 3; ++index) {
    const std::string_view name = text_or_empty(
        nrrd.spaceDim == 0 && axes[index] != nullptr ? axes[index]->units : nrrd.spaceUnits[index]);
    const std::optional<storage::LengthUnit> unit = storage::length_unit(name);
    if (index == 0 && !name.empty()) {
      info.unit = unit.value_or(storage::LengthUnit{}).unit;
    }
    if (unit) {
      factors[index] = storage::factor_between(*unit, info.unit);
    } else if (!name.empty()) {
      vx::warn(warnings, vx::text("its unit '", name, "' is unknown, so its spacing ",
                                  index == 0 ? "has none" : "is taken to be in that of x"));
    }
  }
  storage::place(info, read_space(nrrd, axes).scaled(factors), warnings);
  if (const NrrdAxisInfo* const time = axes[VX_T]) {
    const bool in_space = nrrd.spaceDim > 3 && std::isfinite(time->spaceDirection[3]);
    const double step = in_space ? time->spaceDirection[3] : time->spacing;
    const std::string_view unit = text_or_empty(in_space ? nrrd.spaceUnits[3] : time->units);
    info.time_step =
        std::isfinite(step) ? std::abs(step) * (unit.empty() ? 1 : storage::seconds_in(unit)) : 0;
  }
}

void write_axis(const vx_image_info& info, int role, NrrdAxisInfo& axis) {
  if (role == VX_C) {
    axis.kind = !storage::is_picture(info) ? nrrdKindVector
                : info.shape[VX_C] == 3    ? nrrdKindRGBColor
                                           : nrrdKindRGBAColor;
  } else if (role == VX_T) {
    // ITK refuses an axis of kind `time` beside three of space, but reads a list.
    axis.kind = nrrdKindList;
    axis.label = airStrdup("time");
    if (info.time_step > 0) {
      axis.spacing = info.time_step;
      axis.units = airStrdup("s");
    }
  } else {
    axis.kind = nrrdKindDomain;
    std::copy_n(storage::space_of(info).steps[role].begin(), vx::spatial_rank(info),
                axis.spaceDirection);
  }
}

std::string printed(const Nrrd& nrrd, bool compressed) {
  const NrrdStatePointer state(nrrdIoStateNew(), nrrdIoStateNix);
  state->format = nrrdFormatNRRD;
  state->encoding = compressed ? nrrdEncodingGzip : nrrdEncodingRaw;
  state->skipData = 1;
  char* text = nullptr;
  check_nrrd(nrrdStringWrite(&text, &nrrd, state.get()));
  return std::string(storage::trimmed(MallocText(text, std::free).get()));
}

}  // namespace

std::unique_lock<std::mutex> lock_nrrd_library() {
  static std::mutex mutex;
  std::unique_lock lock(mutex);
  nrrdStateVerboseIO = 0;
  return lock;
}

void check_nrrd(int result) {
  if (result == 0) {
    return;
  }
  // Each line is "[nrrd] function: message", and the last is the first cause.
  const MallocText messages(biffGetDone(NRRD), std::free);
  std::string_view cause = storage::trimmed(text_or_empty(messages.get()));
  cause.remove_prefix(cause.rfind('\n') + 1);
  cause.remove_prefix(cause.find(':') + 1);
  throw vx::file_error(vx::text("it is cut short or damaged: ", storage::trimmed(cause)));
}

storage::AxisOrder read_nrrd_header(const Nrrd& nrrd, vx_image_info& info,
                                    const vx_sink* warnings) {
  info.type = std::ranges::find(nrrd_types, nrrd.type) - nrrd_types.begin();
  if (!vx::is_type(info.type)) {
    throw vx::file_error("its pixels are blocks of bytes; save integers, float32 or float64");
  }
  Axes axes{};
  std::vector<int> roles;
  for (unsigned int index = 0; index < nrrd.dim; ++index) {
    const NrrdAxisInfo& axis = nrrd.axis[index];
    const int role = role_of(nrrd, axis, axes);
    if (axes[role] != nullptr && axis.size > 1) {
      throw vx::file_error(vx::text("it has two axes of ", role == VX_T ? "time" : "channels",
                                    ", and an image has one; save its parts as separate files"));
    }
    if (axes[role] == nullptr) {
      axes[role] = &axis;
      roles.push_back(role);
      vx::set_axis(info, role, vx::cast<int64_t>(axis.size));
    }
    if (axis.kind == nrrdKindRGBColor || axis.kind == nrrdKindRGBAColor) {
      info.flags = VX_IMAGE_COLOR;
    }
  }
  read_geometry(nrrd, axes, info, warnings);
  storage::AxisOrder order{};
  std::ranges::copy_if(storage::image_order, std::ranges::copy(roles, order.begin()).out,
                       [&](int role) { return axes[role] == nullptr; });
  return order;
}

std::string NrrdHeader::text(const vx_image_info& info, const DataPlace& data) {
  std::vector<int> roles;
  std::vector<size_t> sizes;
  for (const int role : storage::interleaved_order) {
    if (vx::has_axis(info, role)) {
      roles.push_back(role);
      sizes.push_back(info.shape[role]);
    }
  }
  const auto lock = lock_nrrd_library();
  const NrrdPointer nrrd(nrrdNew(), nrrdNix);
  // The library wants pixels even when it writes none.
  char unread = 0;
  check_nrrd(nrrdWrap_nva(nrrd.get(), &unread, nrrd_types[info.type], sizes.size(), sizes.data()));
  const int rank = vx::spatial_rank(info);
  check_nrrd(rank == 3 ? nrrdSpaceSet(nrrd.get(), nrrdSpaceLeftPosteriorSuperior)
                       : nrrdSpaceDimensionSet(nrrd.get(), rank));
  std::copy_n(storage::space_of(info).origin.begin(), rank, nrrd->spaceOrigin);
  for (size_t index = 0; index < roles.size(); ++index) {
    write_axis(info, roles[index], nrrd->axis[index]);
  }
  return printed(*nrrd, data.compressed) +
         (data.file.empty() ? "\n\n" : "\ndata file: " + data.file + "\n");
}

}  // namespace itk_formats
