#include <algorithm>

#include <nanobind/stl/array.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "calls.hpp"

namespace python {
namespace {

using namespace voxloom;
using namespace nb::literals;

using DeviceArray = nb::ndarray<nb::ro>;

/// The geometry is in x, y, z order.
void make_info(ImageInfo* info, int type, const std::vector<int64_t>& shape,
               const std::string& axes, const std::array<double, 3>& spacing,
               const std::array<double, 3>& origin, const std::array<double, 9>& direction,
               const std::string& unit, double time_step, bool color) {
  new (info) ImageInfo{static_cast<PixelType>(type),
                       shape,
                       axes,
                       {spacing, origin, direction, unit, time_step},
                       color};
}

/// The same for equal descriptions alone.
nb::bytes key_of(const ImageInfo& info) {
  const Geometry& grid = info.geometry;
  std::string key = info.axes + ' ' + grid.unit + ' ';
  const auto add = [&](const auto& value) {
    key.append(reinterpret_cast<const char*>(&value), sizeof(value));
  };
  add(info.type);
  add(info.color);
  add(grid.spacing);
  add(grid.origin);
  add(grid.direction);
  add(grid.time_step);
  std::ranges::for_each(info.shape, add);
  return nb::bytes(key.data(), key.size());
}

void bind_info(nb::module_& module) {
  const Geometry plain;
  nb::class_<ImageInfo>(module, "Info")
      .def("__init__", make_info, "type"_a = 1, "shape"_a = std::vector<int64_t>(), "axes"_a = "",
           "spacing"_a = plain.spacing, "origin"_a = plain.origin, "direction"_a = plain.direction,
           "unit"_a = "", "time_step"_a = 0.0, "color"_a = false)
      .def_prop_ro("type", [](const ImageInfo& info) { return static_cast<int>(info.type); })
      .def_ro("shape", &ImageInfo::shape)
      .def_ro("axes", &ImageInfo::axes)
      .def_prop_ro("spacing", [](const ImageInfo& info) { return info.geometry.spacing; })
      .def_prop_ro("origin", [](const ImageInfo& info) { return info.geometry.origin; })
      .def_prop_ro("direction", [](const ImageInfo& info) { return info.geometry.direction; })
      .def_prop_ro("unit", [](const ImageInfo& info) { return info.geometry.unit; })
      .def_prop_ro("time_step", [](const ImageInfo& info) { return info.geometry.time_step; })
      .def_ro("color", &ImageInfo::color)
      .def_prop_ro("key", key_of)
      .def("__reduce__", [](const ImageInfo& info) {
        const Geometry& grid = info.geometry;
        return nb::make_tuple(
            nb::type<ImageInfo>(),
            nb::make_tuple(static_cast<int>(info.type), info.shape, info.axes, grid.spacing,
                           grid.origin, grid.direction, grid.unit, grid.time_step, info.color));
      });
}

/// Takes a DLPack capsule. Gives its owner, address, pixel type, shape, and strides in pixels.
nb::tuple open_capsule(const DeviceArray& array) {
  const nb::capsule owner(new DeviceArray(array),
                          [](void* held) noexcept { delete static_cast<DeviceArray*>(held); });
  return nb::make_tuple(owner, reinterpret_cast<uintptr_t>(array.data()),
                        static_cast<int>(pixel_type(array.dtype())),
                        std::vector(array.shape_ptr(), array.shape_ptr() + array.ndim()),
                        std::vector(array.stride_ptr(), array.stride_ptr() + array.ndim()));
}

/// An object with __dlpack__. It is not marked read-only, which CuPy and PyTorch would refuse.
nb::object cuda_array(const Image& image, int ordinal) {
  const ImageInfo info = image.info();
  const std::vector<size_t> shape(info.shape.begin(), info.shape.end());
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the host never follows it.
  void* address = reinterpret_cast<void*>(image.device_address());
  return nb::cast(nb::ndarray<nb::array_api>(address, shape.size(), shape.data(), nb::find(image),
                                             nullptr, array_type(info.type),
                                             nb::device::cuda::value, ordinal));
}

Image adopt(const ImageInfo& info, const Device& device, uintptr_t address, nb::handle owner) {
  const auto held = shared(owner);
  return without_gil([&] { return Image::wrap(info, device, address, held); });
}

}  // namespace

void bind_image(nb::module_& module) {
  bind_info(module);
  module.def("open_capsule", open_capsule);
  nb::class_<Image>(module, "Image")
      .def_static("wrap", image_of, "array"_a.noconvert(), "info"_a)
      .def_static("adopt", adopt)
      .def_prop_ro("info", &Image::info)
      .def_prop_ro("device", &Image::device)
      .def("array", [](const Image& image) { return array_of(image, false); })
      .def("device_address", &Image::device_address)
      .def("cuda_array", cuda_array)
      .def("copy_to", [](const Image& image, const Device& device) {
        return without_gil([&] { return image.copy_to(device); });
      });
}

}  // namespace python
