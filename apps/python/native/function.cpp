// A Python function as an operation.
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "arrays.hpp"
#include "calls.hpp"
#include "gil.hpp"

namespace python {
namespace {

using namespace voxloom;

/// `body` gives an array, or else the text of its failure.
Image call(nb::handle body, const std::vector<Image>& inputs) {
  // The inputs end with the call, but Python may keep them, if only in a traceback.
  std::vector<Image> copies;
  copies.reserve(inputs.size());
  for (const Image& input : inputs) {
    copies.push_back(Image::copy(input.info(), input.data()));
  }
  if (Py_IsInitialized() == 0) {
    throw std::runtime_error("Python is shutting down");
  }
  const HeldGil gil;
  try {
    nb::list arrays;
    for (const Image& copy : copies) {
      arrays.append(array_of(copy, true));
    }
    const nb::object result =
        nb::steal(call_or_sleep(PyObject_CallOneArg, body.ptr(), arrays.ptr()));
    if (!result.is_valid()) {
      throw nb::python_error();
    }
    if (nb::isinstance<nb::str>(result)) {
      throw std::runtime_error(nb::cast<std::string>(result));
    }
    // The function may reuse its array once another thread has the GIL.
    const Image shared = image_of(nb::cast<HostArray>(result, false), {});
    return Image::copy(shared.info(), shared.data());
  } catch (const nb::python_error& error) {
    throw std::runtime_error(error.what());
  }
}

std::optional<PixelType> type_numbered(std::optional<int> number) {
  return number ? std::optional(static_cast<PixelType>(*number)) : std::nullopt;
}

void define(Context& context, const std::string& name, nb::handle body, size_t input_count,
            std::optional<int> input_type, std::optional<int> result_type,
            const std::optional<std::array<int64_t, 3>>& halo) {
  const Function function = {
      [held = shared(body)](const std::vector<Image>& inputs) { return call(held.get(), inputs); },
      input_count, type_numbered(input_type), type_numbered(result_type), halo};
  run_without_gil([&] { context.define(name, function); });
}

}  // namespace

void bind_function(nb::module_& module) {
  using namespace nb::literals;
  module.def("define", define, "context"_a, "name"_a, "body"_a, "input_count"_a,
             "input_type"_a.none(), "result_type"_a.none(), "halo"_a.none());
}

}  // namespace python
