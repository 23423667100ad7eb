// MRC maps and stacks of electron microscopy, after MRC2014. Lengths in the file are in ångströms.
#include <bit>

#include "formats.hpp"
#include "storage/space.hpp"
#include "volume.hpp"

// These come after volume.hpp.
#include <itkMRCImageIO.h>
#include <itkMetaDataObject.h>

namespace itk_more {
namespace {

using Header = itk::MRCHeaderObject::Header;

constexpr int64_t header_bytes = 1024;
constexpr double angstroms_per_nanometre = 10;

/// The header's words that ITK does not know.
class Words {
 public:
  Words(std::string header, bool swapped) : header_(std::move(header)) {
    if (swapped) {
      storage::swap_bytes(header_.data(), header_bytes / 4, 4);
    }
  }

  [[nodiscard]] int32_t space_group() const { return word(23); }
  [[nodiscard]] int32_t extended_bytes() const { return word(24); }
  /// IMOD has a flag for it. Before MRC2014, bytes were mostly unsigned.
  [[nodiscard]] bool bytes_are_signed(const Header& header) const {
    constexpr int32_t imod_stamp = 1146047817;
    return word(39) == imod_stamp ? (word(40) & 1) != 0
                                  : header.amin < 0 || (word(28) / 10 == 2014 && header.amax < 128);
  }

 private:
  /// Counted from 1, as in the specification.
  [[nodiscard]] int32_t word(int number) const {
    int32_t value = 0;
    std::memcpy(&value, &header_[4 * (number - 1)], sizeof(value));
    return value;
  }

  std::string header_;
};

/// ITK ignores which axis the columns, rows and sections lie along, and where they start.
void read_space(const Header& header, vx_image_info& info, const vx_sink* warnings) {
  const std::array along = {header.mapc - 1, header.mapr - 1, header.maps - 1};
  const std::array starts = {header.nxstart, header.nystart, header.nzstart};
  const std::array cell = {header.xlen, header.ylen, header.zlen};
  const std::array samples = {header.mx, header.my, header.mz};
  if (!std::ranges::is_permutation(along, std::array{0, 1, 2})) {
    throw vx::file_error("its header is damaged: it does not map its axes to x, y and z");
  }
  for (const float angle : {header.alpha, header.beta, header.gamma}) {
    if (angle != 0 && std::abs(angle - 90) > 0.01) {
      throw vx::file_error("its cell is not at right angles; resample it to a rectangular grid");
    }
  }
  info.unit = header.xlen > 0 && header.mx > 0 ? VX_UNIT_NM : VX_UNIT_NONE;
  const double scale = info.unit == VX_UNIT_NM ? 1 / angstroms_per_nanometre : 1;
  storage::Space space{{}, {header.xorg * scale, header.yorg * scale, header.zorg * scale}};
  const bool placed = space.origin != storage::Vector{};
  for (int axis = 0; axis < 3; ++axis) {
    const int row = along.at(axis);
    const double step = cell.at(row) * scale / samples.at(row);
    space.steps.at(axis).at(row) = std::isnormal(step) && info.unit == VX_UNIT_NM ? step : 1;
    space.origin.at(row) += placed ? 0 : starts.at(axis) * space.steps.at(axis).at(row);
  }
  storage::place(info, space, warnings);
}

class Reader {
 public:
  Reader(const vx_host* host, const vx::File& file, vx_image_info& info, const vx_sink* warnings) {
    storage::StoredPixels stored{open_with_header(file, header_bytes)};
    const std::string head = stored.file->head(header_bytes);
    // ITK crashes on some extended headers, so it is told that there is none.
    constexpr size_t extended_bytes_at = 92;
    const auto io = itk::MRCImageIO::New();
    read_header_alone(*io, std::string(head).replace(extended_bytes_at, 4, 4, '\0'), info);
    itk::MRCHeaderObject::ConstPointer object;
    itk::ExposeMetaData(io->GetMetaDataDictionary(), itk::MRCImageIO::m_MetaDataHeaderName, object);
    const Header& header = object->GetHeader();
    stored.swapped =
        object->IsOriginalHeaderBigEndian() != (std::endian::native == std::endian::big);
    const Words words(head, stored.swapped);
    if (header.mode == itk::MRCHeaderObject::MRCHEADER_MODE_INT8) {
      info.type = words.bytes_are_signed(header) ? VX_INT8 : VX_UINT8;
    }
    constexpr int32_t first_group_of_stacked_volumes = 401;
    if (words.space_group() >= first_group_of_stacked_volumes && header.mz > 0 &&
        header.nz % header.mz == 0) {
      vx::set_axis(info, VX_Z, header.mz);
      vx::set_axis(info, VX_T, header.nz / header.mz);
    }
    read_space(header, info, warnings);
    drop_plain_z(info);
    stored.start = header_bytes + static_cast<uint32_t>(words.extended_bytes());
    pixels_.emplace(host, info, storage::interleaved_order, stored);
  }

  void read(const vx_region& region, void* pixels) { pixels_->read(region, pixels); }

 private:
  std::optional<storage::PixelReader> pixels_;
};

struct Mrc {
  static void check(const vx_image_info& info, const vx_sink* warnings) {
    // Programs disagree on whether its bytes have a sign.
    check_limits({"MRC", {VX_INT16, VX_UINT16, VX_FLOAT32}, {1}, true, false, UINT16_MAX}, info,
                 warnings);
    if (info.unit == VX_UNIT_NONE && !std::ranges::equal(info.spacing, vx::blank_info().spacing)) {
      vx::warn(warnings, "MRC cannot hold a spacing without a unit, so it is lost; .tif keeps it");
    }
  }

  static itk::ImageIOBase::Pointer writer_for(const vx_image_info& info) {
    const auto io = itk::MRCImageIO::New();
    const bool calibrated = info.unit != VX_UNIT_NONE;
    set_axes(*io, info, 3,
             calibrated ? vx::millimetres(info.unit) / vx::millimetres(VX_UNIT_NM) *
                              angstroms_per_nanometre
                        : 1);
    // A cell of no size has no calibration.
    for (int axis = calibrated ? vx::spatial_rank(info) : 0; axis < 3; ++axis) {
      io->SetSpacing(axis, 0);
    }
    return io.GetPointer();
  }
};

}  // namespace

vx_format mrc_format() {
  static constexpr auto extensions = std::to_array<const char*>({".mrc", ".rec", nullptr});
  vx_format format = vx::format("mrc", "MRC maps and stacks, through ITK.", extensions.data());
  format.flags = VX_FORMAT_READS_REGIONS;
  vx::set_reader<Reader>(format);
  vx::set_writer<Writer<Mrc>>(format);
  return format;
}

}  // namespace itk_more
