#include "volume.hpp"

#include "storage/geometry.hpp"

namespace itk_more {
namespace {

constexpr std::array dimensions = {VX_X, VX_Y, VX_Z, VX_T};

std::mutex itk_mutex;

vx_type type_of(itk::IOComponentEnum type) {
  using enum itk::IOComponentEnum;
  const bool wide = sizeof(long) == sizeof(int64_t);
  type = type == LONG ? (wide ? LONGLONG : INT) : type == ULONG ? (wide ? ULONGLONG : UINT) : type;
  return std::ranges::find(itk_formats::component_types, type) -
         itk_formats::component_types.begin();
}

}  // namespace

QuietItk::QuietItk() : lock_(itk_mutex), warned_(itk::Object::GetGlobalWarningDisplay()) {
  itk::Object::SetGlobalWarningDisplay(false);
}

QuietItk::~QuietItk() { itk::Object::SetGlobalWarningDisplay(warned_); }

std::shared_ptr<const storage::File> open_with_header(const vx::File& file, int64_t header_bytes) {
  auto opened = std::make_shared<storage::File>(file.path(), O_RDONLY);
  if (opened->size() < header_bytes) {
    throw vx::file_error(opened->size() == 0 ? "it is empty" : "its header is cut short");
  }
  return opened;
}

void read_header(itk::ImageIOBase& io, const std::string& path, vx_image_info& info) {
  const QuietItk quiet;
  io.SetFileName(path);
  itk_formats::call_itk([&] { io.ReadImageInformation(); });
  info.type = type_of(io.GetComponentType());
  const itk::IOPixelEnum pixel = io.GetPixelType();
  if (!vx::is_type(info.type) || pixel == itk::IOPixelEnum::COMPLEX ||
      pixel == itk::IOPixelEnum::SYMMETRICSECONDRANKTENSOR) {
    throw vx::file_error("its pixels are not plain numbers; save integers, float32 or float64");
  }
  for (unsigned int axis = 0; axis < io.GetNumberOfDimensions(); ++axis) {
    vx::set_axis(info, dimensions.at(axis), static_cast<int32_t>(io.GetDimensions(axis)));
  }
  if (io.GetNumberOfComponents() != 1) {
    vx::set_axis(info, VX_C, static_cast<int32_t>(io.GetNumberOfComponents()));
  }
  if (io.GetNumberOfDimensions() == 0 || std::ranges::min(info.shape) < 1) {
    throw vx::file_error("its header is damaged: it describes no pixels");
  }
  info.flags =
      pixel == itk::IOPixelEnum::RGB || pixel == itk::IOPixelEnum::RGBA ? VX_IMAGE_COLOR : 0U;
}

void read_header_alone(itk::ImageIOBase& io, std::string_view header, vx_image_info& info) {
  const storage::File memory(memfd_create("header", MFD_CLOEXEC));
  memory.append(header);
  read_header(io, vx::text("/proc/self/fd/", memory.handle()), info);
}

void drop_plain_z(vx_image_info& info) {
  if (info.shape[VX_Z] == 1 && info.spacing[VX_Z] == 1 && info.origin[VX_Z] == 0 &&
      info.direction[8] == 1) {
    info.axes &= ~vx::axis_bit(VX_Z);
  }
}

void check_limits(const Limits& limits, const vx_image_info& info, const vx_sink* warnings) {
  if (std::ranges::count(limits.types, info.type) == 0) {
    std::string types;
    for (const vx_type type : limits.types) {
      types += vx::text(types.empty() ? "" : ", ", vx::type_name(type));
    }
    throw vx::file_error(
        vx::text(limits.name, " cannot hold ", vx::type_name(info.type),
                 "; write .nrrd or .tif, or give the step a type that it can: ", types));
  }
  const auto require = [&](bool fits, int axis) {
    if (!fits) {
      throw vx::file_error(vx::text(limits.name, " cannot hold a length of ", info.shape[axis],
                                    " along ", vx::axis_letters[axis], "; write .nrrd or .tif"));
    }
  };
  require(limits.channels.empty() || std::ranges::count(limits.channels, info.shape[VX_C]) > 0,
          VX_C);
  require(limits.slices || info.shape[VX_Z] == 1, VX_Z);
  require(limits.frames || info.shape[VX_T] == 1, VX_T);
  for (const int axis : dimensions) {
    require(info.shape[axis] <= limits.longest, axis);
  }
  storage::warn_of_lost_direction(limits.name, info, warnings);
}

void set_axes(itk::ImageIOBase& io, const vx_image_info& info, int rank, double scale) {
  io.SetNumberOfDimensions(rank);
  for (int axis = 0; axis < rank; ++axis) {
    const bool spatial = axis < vx::spatial_rank(info);
    io.SetDimensions(axis, info.shape[dimensions.at(axis)]);
    io.SetSpacing(axis, spatial ? info.spacing[axis] * scale : 1);
    io.SetOrigin(axis, spatial ? info.origin[axis] * scale : 0);
  }
  itk::ImageIORegion all(rank);
  for (int axis = 0; axis < rank; ++axis) {
    all.SetSize(axis, io.GetDimensions(axis));
  }
  io.SetIORegion(all);
}

}  // namespace itk_more
