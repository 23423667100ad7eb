#include <voxloom/sdk/plugin.hpp>

#include "fourier.hpp"

VX_PLUGIN("fourier", VOXLOOM_VERSION, plugin) {
  fourier::add_spectra(plugin);
  fourier::add_convolution(plugin);
  fourier::add_richardson_lucy(plugin);
}
