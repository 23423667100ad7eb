// DICOM files and series, through GDCM.
#include <voxloom/sdk/format.hpp>
#include <voxloom/sdk/plugin.hpp>

#include "reader.hpp"
#include "storage/signature.hpp"

VX_PLUGIN("dicom", VOXLOOM_VERSION, plugin) {
  static constexpr auto extensions =
      std::to_array<const char*>({".dcm", ".dicom", ".ima", nullptr});
  static constexpr auto options = std::to_array<const char*>({"series", "stack", "gaps", nullptr});
  vx_format format = vx::format("dicom", "DICOM files and series folders.", extensions.data());
  format.flags = VX_FORMAT_READS_REGIONS;
  format.read_options = options.data();
  format.probe = [](vx_bytes head) -> uint32_t {
    return dicom::has_signature(storage::text_of(head));
  };
  format.probe_folder = [](const char* path) -> uint32_t { return dicom::holds_dicom(path); };
  vx::set_reader<dicom::Reader>(format);
  plugin.add(format);
}
