#include <voxloom/sdk/plugin.hpp>

#include "measurement.hpp"

VX_PLUGIN("measurement", VOXLOOM_VERSION, plugin) { plugin.add(measurement::measure()); }
