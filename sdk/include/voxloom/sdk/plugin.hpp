// A plugin's entry point in C++:
//
//     VX_PLUGIN("mine", "1.0", plugin) { plugin.add(my_operation()); }
#pragma once

#include <list>

#include <voxloom/abi/plugin.h>
#include <voxloom/sdk/operation_descriptor.hpp>

namespace vx {

class Plugin {
 public:
  Plugin(const char* name, const char* version, void (*describe)(Plugin&)) {
    describe(*this);
    backend_list_ = pointer_list(backends_);
    format_list_ = pointer_list(formats_);
    operation_list_.push_back(nullptr);
    abi_.name = name;
    abi_.version = version;
    abi_.backends = backend_list_.data();
    abi_.operations = operation_list_.data();
    abi_.formats = format_list_.data();
  }

  void add(Operation operation) {
    operation_list_.push_back(operations_.emplace_back(std::move(operation)).abi());
  }
  void add(const vx_backend& backend) { backends_.push_back(backend); }
  void add(const vx_format& format) { formats_.push_back(format); }

  [[nodiscard]] const vx_plugin* abi() const { return &abi_; }

 private:
  std::list<OperationDescriptor> operations_;
  std::vector<vx_backend> backends_;
  std::vector<vx_format> formats_;
  std::vector<const vx_operation*> operation_list_;
  std::vector<const vx_backend*> backend_list_;
  std::vector<const vx_format*> format_list_;
  vx_plugin abi_ = sized<vx_plugin>();
};

}  // namespace vx

// The descriptors are never destroyed, because a static context may use them during exit.
// NOLINTBEGIN(bugprone-macro-parentheses): `plugin` is the name of a parameter.
#define VX_PLUGIN(name, version, plugin)                                                \
  static void vx_describe_plugin(vx::Plugin&);                                          \
  const vx_plugin* voxloom_plugin_v1(const vx_host*, const vx_sink* sink) {             \
    const vx_plugin* result = nullptr;                                                  \
    vx::guard(sink, [&] {                                                               \
      static const auto* described = new vx::Plugin(name, version, vx_describe_plugin); \
      result = described->abi();                                                        \
    });                                                                                 \
    return result;                                                                      \
  }                                                                                     \
  static void vx_describe_plugin(vx::Plugin& plugin)
// NOLINTEND(bugprone-macro-parentheses)
