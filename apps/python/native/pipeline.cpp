// Pipelines and their plans.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "presentation/plan.hpp"

namespace python {
namespace {

using namespace voxloom;
using presentation::Words;

Pipeline built(const Words& inputs, const std::vector<std::pair<std::string, Parameters>>& steps,
               const Words& outputs) {
  Pipeline pipeline;
  for (const std::string& name : inputs) {
    pipeline.add_input(name);
  }
  for (const auto& [operation, keys] : steps) {
    pipeline.add_step(operation, keys);
  }
  for (const std::string& name : outputs) {
    pipeline.add_output(name);
  }
  return pipeline;
}

nb::list stages_of(const Explanation& plan) {
  nb::list stages;
  for (const Explanation::Stage& stage : plan.stages) {
    stages.append(nb::make_tuple(stage.steps, stage.device, stage.tiles));
  }
  return stages;
}

}  // namespace

void bind_pipeline(nb::module_& module) {
  // These change a copy, since a run on another thread may be reading the pipeline.
  const auto changed = [](auto setter) {
    return [setter](Pipeline pipeline, const std::string& name, const std::string& value) {
      return Pipeline((pipeline.*setter)(name, value));
    };
  };
  nb::class_<Pipeline>(module, "Pipeline")
      .def_static("load", &Pipeline::load)
      .def_static("parse", &Pipeline::parse)
      .def_static("build", built)
      .def_prop_ro("inputs", &Pipeline::inputs)
      .def_prop_ro("outputs", &Pipeline::outputs)
      .def("with_input", changed(&Pipeline::set_input))
      .def("with_output", changed(&Pipeline::set_output))
      .def("with_parameter", changed(&Pipeline::set_parameter))
      .def("with_manifest", [](Pipeline pipeline, const std::string& path) {
        return Pipeline(pipeline.set_manifest(path));
      });
  nb::class_<Explanation>(module, "Plan")
      .def("stages", stages_of)
      .def("drawing", presentation::explanation_drawing)
      .def("text", [](const Explanation& plan) {
        return presentation::explanation_text(plan, presentation::Level::stages);
      });
}

}  // namespace python
