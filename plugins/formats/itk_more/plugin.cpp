// ITK's rarer formats, apart from the common ones so that those load fewer libraries.
#include <voxloom/sdk/plugin.hpp>

#include "formats.hpp"

VX_PLUGIN("itk_more", VOXLOOM_VERSION, plugin) {
  plugin.add(itk_more::bmp_format());
  plugin.add(itk_more::gipl_format());
  plugin.add(itk_more::compressed_gipl_format());
  plugin.add(itk_more::mrc_format());
  plugin.add(itk_more::vtk_format());
}
