#pragma once

#include <voxloom/sdk/plugin.hpp>

namespace fourier {

void add_spectra(vx::Plugin& plugin);
void add_convolution(vx::Plugin& plugin);
void add_richardson_lucy(vx::Plugin& plugin);

/// Throws unless the step's second input, called `name`, can be a kernel for its first.
void check_kernel(const vx::Step& step, const char* name);

/// Of the arithmetic on a step's first and last input.
inline vx_type real_type_of(const vx::Step& step) {
  return std::max(vx::real_type(step.input().type),
                  vx::real_type(step.input(step.input_count() - 1).type));
}

}  // namespace fourier
