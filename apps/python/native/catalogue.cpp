// Devices, the schemas of operations, and settings.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "calls.hpp"
#include "presentation/text.hpp"

namespace python {
namespace {

using namespace voxloom;

nb::dict properties_of(const Device& device) {
  nb::dict sections;
  for (const Device::Property& property : without_gil([&] { return device.properties(); })) {
    const nb::object section = sections.attr("setdefault")(readable(property.section), nb::dict());
    section[readable(property.name)] = readable(property.value);
  }
  return sections;
}

void bind_device(nb::module_& module) {
  nb::class_<Device>(module, "Device")
      .def_prop_ro("id", &Device::id)
      .def_prop_ro("backend", &Device::backend)
      .def_prop_ro("name", &Device::name)
      .def_prop_ro("vendor", &Device::vendor)
      .def_prop_ro("driver", &Device::driver)
      .def_prop_ro("uuid", &Device::uuid)
      .def_prop_ro("is_gpu", &Device::is_gpu)
      .def_prop_ro("has_float64", &Device::has_float64)
      .def_prop_ro("memory", &Device::memory)
      .def("properties", properties_of)
      .def("holds", &Device::holds)
      .def("wait_for_stream", [](const Device& device, uintptr_t stream) {
        run_without_gil([&] { device.wait_for_stream(stream); });
      });
}

}  // namespace

void bind_catalogue(nb::module_& module) {
  bind_device(module);
  nb::class_<PortInfo>(module, "Port")
      .def_ro("name", &PortInfo::name)
      .def_ro("kind", &PortInfo::kind)
      .def_ro("help", &PortInfo::help)
      .def_ro("optional", &PortInfo::optional);
  nb::class_<ParameterInfo>(module, "Parameter")
      .def_ro("name", &ParameterInfo::name)
      .def_ro("type", &ParameterInfo::type)
      .def_ro("help", &ParameterInfo::help)
      .def_ro("unit", &ParameterInfo::unit)
      .def_ro("default", &ParameterInfo::default_value)
      .def_ro("required", &ParameterInfo::required)
      .def_ro("choices", &ParameterInfo::choices)
      .def_ro("minimum", &ParameterInfo::minimum)
      .def_ro("maximum", &ParameterInfo::maximum);
  nb::class_<OperationInfo>(module, "Schema")
      .def_ro("name", &OperationInfo::name)
      .def_ro("summary", &OperationInfo::summary)
      .def_ro("help", &OperationInfo::help)
      .def_ro("inputs", &OperationInfo::inputs)
      .def_ro("outputs", &OperationInfo::outputs)
      .def_ro("parameters", &OperationInfo::parameters);
  module.def("version", version);
  module.def("parse_size", parse_size);
  module.def("outline_text", presentation::outline_text);
}

}  // namespace python
