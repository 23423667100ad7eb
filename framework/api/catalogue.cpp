// A context's operations, plugins, devices and threads.
#include "api/access.hpp"
#include "api/recent_runs.hpp"
#include "batch/runtime.hpp"
#include "io/formats.hpp"
#include "plugin/layers.hpp"

namespace voxloom {
namespace {

using namespace host;

std::vector<PortInfo> ports_of(const std::vector<vx_port>& ports) {
  std::vector<PortInfo> result;
  result.reserve(ports.size());
  for (const vx_port& port : ports) {
    result.push_back({port.name, value_kind_name(port.kind), text_or_empty(port.help),
                      (port.flags & VX_PORT_OPTIONAL) != 0});
  }
  return result;
}

ParameterInfo parameter_of(const vx_parameter& parameter) {
  const auto bound = [&](uint32_t flag, double value) {
    return (parameter.flags & flag) != 0 && std::isfinite(value) ? std::optional(value)
                                                                 : std::nullopt;
  };
  const char* preset = parameter.default_value;
  return {parameter.name,
          parameter_kind_name(parameter.kind),
          text_or_empty(parameter.help),
          text_or_empty(parameter.unit),
          preset != nullptr ? std::optional<std::string>(preset) : std::nullopt,
          preset == nullptr && (parameter.flags & VX_PARAMETER_OPTIONAL) == 0,
          strings_of(parameter.choices),
          bound(VX_PARAMETER_MINIMUM, parameter.minimum),
          bound(VX_PARAMETER_MAXIMUM, parameter.maximum)};
}

}  // namespace

OperationInfo Context::operation(const std::string& name) const {
  const Operation* found = runtime_->registry().operation(name);
  if (found == nullptr || found->has(VX_OPERATION_INTERNAL)) {
    fail(Kind::usage, "unknown operation '{}'{}", name,
         suggestion(name, runtime_->registry().operation_names()));
  }
  OperationInfo info{found->name,
                     found->plugin,
                     text_or_empty(found->abi.summary),
                     text_or_empty(found->abi.help),
                     ports_of(found->inputs),
                     ports_of(found->outputs),
                     {}};
  std::ranges::transform(found->parameters, std::back_inserter(info.parameters), parameter_of);
  return info;
}

std::vector<OperationInfo> Context::operations() const {
  std::vector<OperationInfo> infos;
  for (const std::string& name : runtime_->registry().operation_names()) {
    try {
      infos.push_back(operation(name));
    } catch (const Error& error) {
      runtime_->services().warn(error.what());
    }
  }
  return infos;
}

std::vector<PluginInfo> Context::plugins() const { return runtime_->registry().plugins(); }

std::vector<FormatInfo> Context::formats() const {
  std::vector<FormatInfo> infos;
  for (const vx_format* format : usable_formats(runtime_->registry())) {
    infos.push_back({format->name, text_or_empty(format->summary), strings_of(format->extensions),
                     format->open != nullptr, format->create != nullptr,
                     format->write_table != nullptr, (format->flags & VX_FORMAT_LOSSY) != 0,
                     strings_of(format->read_options), strings_of(format->write_options)});
  }
  return infos;
}

std::vector<voxloom::Device> Context::devices() const {
  std::vector<voxloom::Device> devices;
  for (const DevicePointer& device : runtime_->devices().all()) {
    devices.push_back(Access::make<voxloom::Device>(device));
  }
  return devices;
}

std::map<std::string, std::string> Context::absent_backends() const {
  return runtime_->devices().absent();
}

voxloom::Device Context::device(const std::string& selector) const {
  return Access::make<voxloom::Device>(select_devices(runtime_->devices(), selector).front());
}

void Context::select_device(const std::string& selector) {
  runtime_->set_selector(selector);
  recent_runs_->clear();
}

ThreadingInfo Context::threading() const {
  Threading& threading = runtime_->services().threading();
  return {threading.layer_name(), threading.thread_count(), available_layers(runtime_->registry())};
}

}  // namespace voxloom
