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

nb::dict run(const Context& context, const Pipeline& pipeline, const Inputs& images, Tables tables,
             const std::string& device, bool detach) {
  RunOptions options = {.tables = std::move(tables), .device = device, .detach = detach};
  Results results = interruptibly([&](const std::stop_token& stop) {
    options.stop = stop;
    return context.run(pipeline, images, options);
  });
  nb::dict values;
  for (auto& [name, result] : results) {
    values[name.c_str()] =
        std::visit([](auto& value) { return nb::cast(std::move(value)); }, result);
  }
  return values;
}

Explanation explain(const Context& context, const Pipeline& pipeline, const Inputs& images,
                    const Tables& tables, const std::string& device) {
  return interruptibly([&](const std::stop_token& stop) {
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
      .def("describe", released(&Context::describe))
      .def("read", released(&Context::read))
      .def("write", write_value<Image>)
      .def("write", write_value<Table>)
      .def("run", run)
      .def("explain", explain)
      .def("outline", [](const Context& context, const Pipeline& pipeline,
                         const std::map<std::string, ImageInfo>& inputs) {
        return without_gil([&] { return context.outline(pipeline, inputs).images; });
      });
}

}  // namespace python
