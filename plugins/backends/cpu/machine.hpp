// What the operating system says about the processor and its memory.
#pragma once

#include <string>

#include <voxloom/abi/device.h>

namespace cpu {

struct Machine {
  std::string name;
  std::string vendor;
  /// The instruction set that vector code uses.
  std::string target;
  /// Within the limit of the process's control group.
  uint64_t memory;
};

Machine this_machine();
void report_properties(const Machine& machine, uint32_t threads, const vx_property_sink* sink);

}  // namespace cpu
