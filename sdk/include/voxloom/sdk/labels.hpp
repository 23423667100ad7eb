// For operations that take labels as uint32, which a cast alone would merge or drop.
#pragma once

#include <voxloom/sdk/plugin.hpp>

namespace vx {

/// Adds the operation behind a check that these inputs hold whole numbers from 0 to 2^32 - 1. The
/// check costs nothing for unsigned types of up to 32 bits. The operation has one output.
inline void add_with_checked_labels(Plugin& plugin, Operation operation,
                                    std::vector<uint32_t> label_inputs = {0}) {
  struct Inner {
    std::string name;
    std::vector<uint32_t> label_inputs;
  };
  // Never destroyed, like the descriptors.
  static auto* const inners = new std::list<Inner>();
  const Inner& inner =
      inners->emplace_back(Inner{text(operation.name, "_of_labels"), std::move(label_inputs)});
  const auto expand = [](const Step& step) {
    const auto& own = data_of<Inner>(step);
    std::string steps;
    std::string call = text("- {id: result, op: ", own.name, ", in: [");
    for (uint32_t index = 0; index < step.input_count(); ++index) {
      const char* name = step.abi()->operation->inputs[index]->name;
      const bool checked = std::ranges::count(own.label_inputs, index) > 0;
      steps += checked ? text("- {id: checked_", name, ", op: as_labels, in: ", name, "}\n") : "";
      call += text(index > 0 ? ", " : "", checked ? "checked_" : "", name);
    }
    call += ']';
    for (const vx_parameter* parameter : entries(step.abi()->operation->parameters)) {
      call += text(", ", parameter->name, ": $", parameter->name);
    }
    return steps + call + '}';
  };
  plugin.add({.name = operation.name,
              .summary = operation.summary,
              .help = operation.help,
              .inputs = operation.inputs,
              .outputs = operation.outputs,
              .parameters = operation.parameters,
              .expand = expand,
              .data = &inner});
  operation.name = inner.name.c_str();
  operation.flags |= VX_OPERATION_INTERNAL;
  plugin.add(std::move(operation));
}

}  // namespace vx
