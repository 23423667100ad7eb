#pragma once

#include <voxloom/sdk/operation.hpp>

namespace geometry {

vx::Operation set_geometry();
vx::Operation resample();

std::vector<vx::Operation> cropping_operations();
std::vector<vx::Operation> axis_operations();
std::vector<vx::Operation> combining_operations();
std::vector<vx::Operation> reducing_operations();
std::vector<vx::Operation> transforming_operations();

}  // namespace geometry
