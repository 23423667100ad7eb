#pragma once

#include <voxloom/sdk/operation.hpp>

namespace geometry {

vx::Operation set_geometry();
vx::Operation resample();
vx::Operation bin();

std::vector<vx::Operation> cropping_operations();
std::vector<vx::Operation> axis_operations();
std::vector<vx::Operation> combining_operations();
std::vector<vx::Operation> projecting_operations();
std::vector<vx::Operation> transforming_operations();

inline vx::Parameter optional_parameter(const char* name, uint32_t kind, const char* help,
                                        std::vector<const char*> choices = {}) {
  return {.name = name,
          .kind = kind,
          .help = help,
          .choices = std::move(choices),
          .flags = VX_PARAMETER_OPTIONAL};
}

}  // namespace geometry
