// TIFF through libtiff, with ImageJ's and OME's axes and calibration.
#include <voxloom/sdk/plugin.hpp>

#include "reader.hpp"
#include "writer.hpp"

VX_PLUGIN("tiff", VOXLOOM_VERSION, plugin) {
  static constexpr auto extensions = std::to_array<const char*>(
      {".tif", ".tiff", ".btf", ".tf8", ".ome.tif", ".ome.tiff", ".ome.btf", nullptr});
  vx_format format =
      vx::format("tiff", "TIFF, BigTIFF, ImageJ hyperstacks and OME-TIFF.", extensions.data());
  format.flags = VX_FORMAT_READS_REGIONS;
  format.probe = [](vx_bytes head) -> uint32_t {
    return tiff_format::has_signature(storage::text_of(head));
  };
  vx::set_reader<tiff_format::Reader>(format);
  vx::set_writer<tiff_format::Writer>(format);
  plugin.add(format);
}
