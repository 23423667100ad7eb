// TIFF through libtiff, with ImageJ's and OME's axes and calibration.
#include <voxloom/sdk/plugin.hpp>

#include "reader.hpp"
#include "storage/signature.hpp"
#include "writer.hpp"

VX_PLUGIN("tiff", VOXLOOM_VERSION, plugin) {
  static constexpr auto extensions = std::to_array<const char*>(
      {".tif", ".tiff", ".btf", ".tf8", ".ome.tif", ".ome.tiff", ".ome.btf", nullptr});
  vx_format format =
      vx::format("tiff", "TIFF, BigTIFF, ImageJ hyperstacks and OME-TIFF.", extensions.data());
  static constexpr auto read_options = std::to_array<const char*>({"series", "level", nullptr});
  static constexpr auto write_options = std::to_array<const char*>({"compression", nullptr});
  format.flags = VX_FORMAT_READS_REGIONS | VX_FORMAT_WRITES_REGIONS;
  format.read_options = read_options.data();
  format.write_options = write_options.data();
  format.probe = [](vx_bytes head) -> uint32_t {
    return tiff_format::has_signature(storage::text_of(head));
  };
  vx::set_reader<tiff_format::Reader>(format);
  vx::set_writer<tiff_format::Writer>(format);
  plugin.add(format);

  static constexpr auto companion = std::to_array<const char*>({".companion.ome", nullptr});
  static constexpr auto lsm = std::to_array<const char*>({".lsm", nullptr});
  for (vx_format read_only :
       {vx::format("ome_companion", "The description of a set of OME-TIFF files.",
                   companion.data()),
        vx::format("lsm", "Zeiss LSM stacks and time series.", lsm.data())}) {
    read_only.flags = VX_FORMAT_READS_REGIONS;
    read_only.read_options = read_options.data();
    vx::set_reader<tiff_format::Reader>(read_only);
    plugin.add(read_only);
  }
}
