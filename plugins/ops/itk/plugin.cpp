// Operations that ITK's filters compute.
#include <voxloom/sdk/plugin.hpp>

#include "operations.hpp"

VX_PLUGIN("through_itk", VOXLOOM_VERSION, plugin) {
  plugin.add(through_itk::curvature_flow());
  plugin.add(through_itk::n4_bias());
  plugin.add(through_itk::register_image());
  plugin.add(through_itk::register_transform());
}
