// The parts of voxloom._native, which only the package itself uses.
#pragma once

#include <nanobind/nanobind.h>

#include <voxloom/voxloom.hpp>

namespace python {

namespace nb = nanobind;

void bind_errors();
void bind_catalogue(nb::module_& module);
void bind_image(nb::module_& module);
void bind_table(nb::module_& module);
void bind_pipeline(nb::module_& module);
void bind_context(nb::module_& module);
void bind_function(nb::module_& module);
void bind_cluster(nb::module_& module);

/// Keeps an object alive, and may end on any thread.
std::shared_ptr<PyObject> shared(nb::handle object);
/// Bytes that are not UTF-8, as a file's name may have, become U+FFFD.
nb::str readable(const std::string& text);

}  // namespace python
