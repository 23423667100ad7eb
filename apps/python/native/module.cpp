#include "gil.hpp"

namespace python {

std::shared_ptr<PyObject> shared(nb::handle object) {
  return {object.inc_ref().ptr(), [](PyObject* ended) {
            if (Py_IsInitialized() != 0) {
              const HeldGil gil;
              Py_DECREF(ended);
            }
          }};
}

nb::str readable(const std::string& text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

}  // namespace python

NB_MODULE(_native, module) {
  using namespace python;
  // A context holds Python's functions, whose modules hold the context.
  nb::set_leak_warnings(false);
  bind_errors();
  bind_catalogue(module);
  bind_image(module);
  bind_table(module);
  bind_pipeline(module);
  bind_context(module);
  bind_function(module);
  bind_cluster(module);
}
