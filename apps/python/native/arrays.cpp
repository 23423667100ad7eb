#include "arrays.hpp"

#include "calls.hpp"
#include "gil.hpp"

namespace python {

using voxloom::PixelType;
using Code = nb::dlpack::dtype_code;

PixelType pixel_type(nb::dlpack::dtype type) {
  if (type == nb::dtype<bool>()) {
    return PixelType::uint8;
  }
  for (int number = 1; number <= static_cast<int>(PixelType::float64); ++number) {
    if (array_type(static_cast<PixelType>(number)) == type) {
      return static_cast<PixelType>(number);
    }
  }
  throw nb::type_error("pixels are integers, float32 or float64; cast the array first");
}

nb::dlpack::dtype array_type(PixelType type) {
  if (type >= PixelType::float32) {
    return type == PixelType::float32 ? nb::dtype<float>() : nb::dtype<double>();
  }
  const int index = static_cast<int>(type) - 1;
  return {static_cast<uint8_t>(index % 2 == 0 ? Code::UInt : Code::Int),
          static_cast<uint8_t>(8 << index / 2), 1};
}

voxloom::Image image_of(const HostArray& array, voxloom::ImageInfo info) {
  info.type = pixel_type(array.dtype());
  info.shape.assign(array.shape_ptr(), array.shape_ptr() + array.ndim());
  const std::shared_ptr<HostArray> owner(new HostArray(array), [](const HostArray* ended) {
    if (PyGILState_Check() != 0) {
      delete ended;
    } else if (Py_IsInitialized() != 0) {
      const HeldGil gil;
      delete ended;
    }
  });
  return voxloom::Image::wrap(info, array.data(), owner);
}

nb::object array_of(const voxloom::Image& image, bool writable) {
  const void* data =
      image.device().empty() ? image.data() : without_gil([&] { return image.data(); });
  const voxloom::ImageInfo info = image.info();
  const std::vector<size_t> shape(info.shape.begin(), info.shape.end());
  const nb::object owner = nb::cast(image, nb::rv_policy::copy);
  if (writable) {
    return nb::cast(nb::ndarray<nb::numpy>(const_cast<void*>(data), shape.size(), shape.data(),
                                           owner, nullptr, array_type(info.type)));
  }
  return nb::cast(nb::ndarray<nb::numpy, nb::ro>(data, shape.size(), shape.data(), owner, nullptr,
                                                 array_type(info.type)));
}

}  // namespace python
