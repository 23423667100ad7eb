#include <algorithm>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "calls.hpp"

namespace python {
namespace {

using namespace voxloom;
using Path = std::filesystem::path;
using Tables = std::map<std::string, Table>;

Options options_from(const nb::dict& given) {
  Options options;
  const auto take = [&]<class T>(const char* key, T& option) {
    option = given.contains(key) ? nb::cast<T>(given[key]) : option;
  };
  take("device", options.device);
  take("plugin_paths", options.plugin_paths);
  take("threads", options.threads);
  take("threading", options.threading);
  take("memory", options.memory);
  take("scratch_dir", options.scratch_folder);
  take("cache_dir", options.cache_folder);
  take("project_folder", options.project_folder);
  take("fallback", options.fallback);
  take("fuse", options.fuse);
  options.log = hold_warning;
  return options;
}

void make_context(Context* context, const nb::dict& given) {
  const Options options = options_from(given);
  new (context) Context(without_gil([&] { return Context(options); }));
}

std::string default_selector(const nb::dict& given) {
  const std::vector<Setting> settings = effective_settings(options_from(given));
  return std::ranges::find(settings, "device", &Setting::name)->value;
}

/// Under "auto", images on a GPU stay there.
std::string device_for(const Context& context, const Inputs& images, const std::string& selector) {
  for (const auto& [name, image] : images) {
    if (std::string id = image.device();
        selector == "auto" && !id.empty() && context.device(id).is_gpu()) {
      return id;
    }
  }
  return selector;
}

Results results_of(const Context& context, const Pipeline& pipeline, const Inputs& images,
                   RunOptions options, const std::string& selector) {
  return interruptibly([&](const std::stop_token& stop) {
    options.stop = stop;
    options.device = device_for(context, images, selector);
    return context.run(pipeline, images, options);
  });
}

nb::object object_of(Value& result) {
  return std::visit([](auto& value) { return nb::cast(std::move(value)); }, result);
}

nb::dict run(const Context& context, const Pipeline& pipeline, const Inputs& images, Tables tables,
             const std::string& selector, bool detach) {
  RunOptions options = {.tables = std::move(tables), .detach = detach};
  nb::dict values;
  for (auto& [name, result] : results_of(context, pipeline, images, std::move(options), selector)) {
    values[name.c_str()] = object_of(result);
  }
  return values;
}

/// For a pipeline with one result. `images` follows its inputs.
nb::object apply_step(const Context& context, const Pipeline& pipeline, const nb::list& images,
                      const std::string& selector, bool detach) {
  Inputs inputs;
  for (const std::string& name : pipeline.inputs()) {
    inputs.emplace(name, nb::cast<const Image&>(images[inputs.size()]));
  }
  Results results = results_of(context, pipeline, inputs, {.detach = detach}, selector);
  return object_of(results.begin()->second);
}

Explanation explain(const Context& context, const Pipeline& pipeline, const Inputs& images,
                    const Tables& tables, const std::string& selector) {
  return interruptibly([&](const std::stop_token& stop) {
    const std::string device = device_for(context, images, selector);
    return context.explain(pipeline, images, {.stop = stop, .tables = tables, .device = device});
  });
}

/// Binds a member function so that it runs without the GIL.
template <class Result, class... Arguments>
auto released(Result (Context::*function)(Arguments...) const) {
  return [function](const Context& context, Arguments... arguments) {
    return without_gil([&] { return (context.*function)(arguments...); });
  };
}

template <class Kind>
void write_value(const Context& context, const Kind& value, const Path& file) {
  run_without_gil([&] { context.write(value, file); });
}

}  // namespace

void bind_context(nb::module_& module) {
  module.def("default_selector", default_selector);
  nb::class_<Context>(module, "Context")
      .def("__init__", make_context)
      .def("devices", released(&Context::devices))
      .def("absent_backends", released(&Context::absent_backends))
      .def("device", released(&Context::device))
      .def("select_device",
           [](Context& context, const std::string& selector) {
             run_without_gil([&] { context.select_device(selector); });
           })
      .def("operation", released(&Context::operation))
      .def("operations", released(&Context::operations))
      .def("read", released(&Context::read))
      .def("write", write_value<Image>)
      .def("write", write_value<Table>)
      .def("run", run)
      .def("apply", apply_step)
      .def("explain", explain)
      .def("outline", [](const Context& context, const Pipeline& pipeline,
                         const std::map<std::string, ImageInfo>& inputs) {
        return without_gil([&] { return context.outline(pipeline, inputs).images; });
      });
}

}  // namespace python
