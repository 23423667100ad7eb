// The formats that ITK's libraries provide.
#include <voxloom/sdk/plugin.hpp>

#include "formats.hpp"

VX_PLUGIN("itk", VOXLOOM_VERSION, plugin) {
  plugin.add(itk_formats::nrrd_format());
  plugin.add(itk_formats::metaimage_format());
  plugin.add(itk_formats::png_format());
  plugin.add(itk_formats::jpeg_format());
}
