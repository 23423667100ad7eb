// Pixel types and shapes between the library and arrays.
#pragma once

#include <nanobind/ndarray.h>

#include "bindings.hpp"

namespace python {

using HostArray = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;

/// Throws for a type that images cannot have.
voxloom::PixelType pixel_type(nb::dlpack::dtype type);
nb::dlpack::dtype array_type(voxloom::PixelType type);

/// Shares the array's memory. Its type and shape replace those in `info`.
voxloom::Image image_of(const HostArray& array, voxloom::ImageInfo info);
/// A NumPy array that shares the host's copy of the pixels.
nb::object array_of(const voxloom::Image& image, bool writable);

}  // namespace python
