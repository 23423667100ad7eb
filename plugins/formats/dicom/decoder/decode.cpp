// One frame's samples. It goes round gdcm::ImageReader, which decodes all frames at once and
// asserts on icons, overlays and lookup tables that are of no use here.
#include <gdcmBitmap.h>
#include <gdcmJPEG2000Codec.h>
#include <gdcmJPEGCodec.h>
#include <gdcmJPEGLSCodec.h>
#include <gdcmReader.h>
#include <gdcmSequenceOfFragments.h>

#include "decoder/attributes.hpp"
#include "decoder/decoder.hpp"
#include "storage/file.hpp"
#include "storage/promises.hpp"
#include "storage/ratios.hpp"

namespace dicom {
namespace {

namespace fs = std::filesystem;

vx::Error undecodable() { return vx::file_error("its compressed pixels are damaged"); }

std::string unpacked(const Request& request) {
  const std::string_view all = whole_pixel_data(request.path);
  const int64_t size = request.encoding.frame_bytes();
  if (request.encoding.bits_allocated != 1) {
    return std::string(all.substr(request.frame * size, size));
  }
  std::string samples(size, '\0');
  for (int64_t index = 0, bit = request.frame * size; index < size; ++index, ++bit) {
    samples[index] = static_cast<char>(all.at(bit / 8) >> bit % 8 & 1);
  }
  return samples;
}

/// GDCM would fill a frame of the header's size with whatever the compressed data gives.
void require_size(const gdcm::Bitmap& bitmap, const std::string& compressed) {
  const gdcm::TransferSyntax& syntax = bitmap.GetTransferSyntax();
  gdcm::JPEGCodec jpeg;
  gdcm::JPEGLSCodec jpeg_ls;
  gdcm::JPEG2000Codec jpeg_2000;
  for (gdcm::ImageCodec* codec : std::array<gdcm::ImageCodec*, 3>{&jpeg, &jpeg_ls, &jpeg_2000}) {
    if (!codec->CanDecode(syntax)) {
      continue;
    }
    jpeg.SetPixelFormat(bitmap.GetPixelFormat());
    std::istringstream stream(compressed);
    gdcm::TransferSyntax found;
    if (!codec->GetHeaderInfo(stream, found)) {
      throw undecodable();
    }
    const unsigned* size = codec->GetDimensions();
    const int samples = codec->GetPixelFormat().GetSamplesPerPixel();
    if (size[0] != bitmap.GetColumns() || size[1] != bitmap.GetRows() ||
        samples != bitmap.GetPixelFormat().GetSamplesPerPixel()) {
      throw vx::file_error(vx::text("its compressed frame of ", size[0], " x ", size[1], " x ",
                                    samples, " samples is not what its header promises"));
    }
    return;
  }
  throw vx::file_error(vx::text("GDCM cannot decode its transfer syntax, ", syntax.GetString()));
}

std::string joined(const std::string& path, std::span<const Range> ranges) {
  const storage::File file(path, O_RDONLY);
  std::string compressed;
  for (const Range& range : ranges) {
    compressed.resize(compressed.size() + range.size);
    file.read(range.offset, compressed.data() + compressed.size() - range.size, range.size);
  }
  return compressed;
}

void describe_bitmap(const Encoding& encoding, gdcm::Bitmap& bitmap) {
  bitmap.SetNumberOfDimensions(2);
  bitmap.SetColumns(encoding.columns);
  bitmap.SetRows(encoding.rows);
  bitmap.SetPixelFormat(gdcm::PixelFormat(encoding.samples, encoding.bits_allocated,
                                          encoding.bits_stored, encoding.high_bit,
                                          encoding.is_signed ? 1 : 0));
  bitmap.SetPhotometricInterpretation(
      static_cast<gdcm::PhotometricInterpretation::PIType>(encoding.photometric));
  bitmap.SetTransferSyntax(static_cast<gdcm::TransferSyntax::TSType>(encoding.transfer_syntax));
}

std::string decompressed(const Request& request) {
  const std::string compressed = joined(request.path, request.ranges);
  const Encoding& encoding = request.encoding;
  if (encoding.transfer_syntax == gdcm::TransferSyntax::RLELossless) {
    return decode_rle(compressed, encoding);
  }
  gdcm::Bitmap bitmap;
  describe_bitmap(encoding, bitmap);
  require_size(bitmap, compressed);

  gdcm::Fragment fragment;
  fragment.SetByteValue(compressed.data(), static_cast<uint32_t>(compressed.size()));
  const gdcm::SmartPointer<gdcm::SequenceOfFragments> fragments = new gdcm::SequenceOfFragments;
  fragments->AddFragment(fragment);
  gdcm::DataElement element(gdcm_tag(Tag::pixel_data));
  element.SetValue(*fragments);
  element.SetVLToUndefined();
  bitmap.SetDataElement(element);

  // GDCM pads an odd length.
  std::string samples(encoding.frame_bytes() + 1, '\0');
  if (!bitmap.GetBuffer(samples.data()) ||
      bitmap.GetPixelFormat().GetBitsAllocated() != encoding.bits_allocated) {
    throw undecodable();
  }
  samples.pop_back();
  return samples;
}

}  // namespace

std::string_view whole_pixel_data(const std::string& path) {
  static std::unique_ptr<gdcm::Reader> reader;
  static std::tuple<std::string, uintmax_t, fs::file_time_type> loaded;
  const auto wanted = std::tuple(path, fs::file_size(path), fs::last_write_time(path));
  if (wanted != loaded) {
    loaded = {};
    reader = std::make_unique<gdcm::Reader>();
    reader->SetFileName(path.c_str());
    if (!reader->Read()) {
      throw vx::file_error("it is damaged or cut short");
    }
    loaded = wanted;
  }
  const Attributes file(reader->GetFile().GetDataSet());
  for (const Tag tag : {Tag::pixel_data, Tag::float_pixel_data, Tag::double_pixel_data}) {
    if (file.has(tag)) {
      return file.bytes(tag);
    }
  }
  throw vx::file_error("it ends before its pixels");
}

void check_first_frame(const std::string& path, const Header& header) {
  const Encoding& encoding = header.encoding;
  const auto ranges = std::span(header.ranges).first(header.frames[0].range_count);
  const int64_t held = ranges.back().offset + ranges.back().size - ranges.front().offset;
  // A frame that takes a usual share of its size is checked when it is decoded.
  if (encoding.frame_bytes() <= storage::best_packbits_ratio * held) {
    return;
  }
  if (encoding.transfer_syntax == gdcm::TransferSyntax::RLELossless) {
    throw storage::cut_short(held, encoding.frame_bytes());
  }
  gdcm::Bitmap bitmap;
  describe_bitmap(encoding, bitmap);
  require_size(bitmap, joined(path, ranges));
}

std::string decode(const Request& request) {
  return request.encoding.storage == Storage::whole ? unpacked(request) : decompressed(request);
}

}  // namespace dicom
