// A file's series, and the encoding of its pixels.
#include <gdcmPhotometricInterpretation.h>
#include <gdcmReader.h>
#include <gdcmSequenceOfFragments.h>
#include <gdcmUIDs.h>

#include "decoder/attributes.hpp"
#include "decoder/decoder.hpp"
#include "storage/file.hpp"
#include "storage/promises.hpp"

namespace dicom {
namespace {

using Photometric = gdcm::PhotometricInterpretation;
using Syntax = gdcm::TransferSyntax;

/// As UTF-8 on one line. Character sets other than UTF-8 are taken for Latin-1.
std::string printable(const Attributes& file, Tag tag) {
  const bool utf8 = file.text(Tag::character_set) == "ISO_IR 192";
  std::string result;
  for (const char letter : file.text(tag).substr(0, 256)) {
    const auto code = static_cast<uint8_t>(letter);
    if (code < 0x80 || utf8) {
      result += code < ' ' ? '?' : letter;
    } else {
      result += static_cast<char>(0xc0 | code >> 6);
      result += static_cast<char>(0x80 | (code & 0x3f));
    }
  }
  return result;
}

std::string name_of(const std::string& uid) {
  gdcm::UIDs known;
  return known.SetFromUID(uid.c_str()) && known.GetName() != nullptr ? known.GetName() : uid;
}

/// A file that ends before it says what it is counts as a damaged image.
bool is_image(const Attributes& meta, const Attributes& file) {
  const std::string uid = meta.has(Tag::media_storage_class) ? meta.text(Tag::media_storage_class)
                                                             : file.text(Tag::sop_class);
  const std::string name = name_of(uid);
  return file.has(Tag::bits_allocated) || name.find("Image Storage") != std::string::npos ||
         (name == uid && !file.has(Tag::series_uid));
}

Color color_of(Photometric::PIType photometric, int64_t samples) {
  if (samples != 3) {
    return photometric == Photometric::PALETTE_COLOR ? Color::palette : Color::grey;
  }
  switch (photometric) {
    // JPEG 2000 undoes its own colour transforms.
    case Photometric::YBR_ICT:
    case Photometric::YBR_RCT:
    case Photometric::RGB: return Color::rgb;
    case Photometric::YBR_FULL:
    case Photometric::YBR_FULL_422: return Color::ybr_full;
    case Photometric::YBR_PARTIAL_422: return Color::ybr_partial;
    default: return Color::other;
  }
}

Encoding encoding_of(const Attributes& file, const Syntax& syntax) {
  const auto number = [&](Tag tag, int otherwise) -> int {
    return file.binary<uint16_t>(tag).value_or(otherwise);
  };
  Encoding encoding;
  encoding.rows = number(Tag::rows, 0);
  encoding.columns = number(Tag::columns, 0);
  encoding.samples = number(Tag::samples_per_pixel, 1);
  const int bits = encoding.bits_allocated = number(Tag::bits_allocated, 0);
  encoding.is_float = file.has(Tag::float_pixel_data) || file.has(Tag::double_pixel_data);
  encoding.bits_stored = encoding.is_float ? bits : number(Tag::bits_stored, bits);
  encoding.high_bit = number(Tag::high_bit, 0);
  const bool compressed = syntax.IsEncapsulated();
  if (compressed || encoding.high_bit < encoding.bits_stored || encoding.high_bit >= bits) {
    encoding.high_bit = encoding.bits_stored - 1;
  }
  encoding.is_signed = number(Tag::pixel_representation, 0) != 0;
  encoding.planar = !compressed && number(Tag::planar_configuration, 0) != 0;
  const std::string name = file.text(Tag::photometric);
  Photometric::PIType photometric =
      name.empty() ? Photometric::PI_END : Photometric::GetPIType(name.c_str());
  if (photometric == Photometric::PI_END) {
    photometric = encoding.samples == 3 ? Photometric::RGB : Photometric::MONOCHROME2;
  }
  encoding.photometric = photometric;
  encoding.color = color_of(photometric, encoding.samples);
  encoding.subsampled = !compressed && encoding.samples == 3 && name.ends_with("_422");
  encoding.transfer_syntax = static_cast<Syntax::TSType>(syntax);
  encoding.storage = compressed ? Storage::fragments : Storage::plain;
  encoding.big_endian = syntax.GetSwapCode() == gdcm::SwapCode::BigEndian;
  const bool known_bits = encoding.is_float
                              ? bits == 32 || bits == 64
                              : bits == 8 || bits == 16 || bits == 32 || (bits == 1 && !compressed);
  if (encoding.rows * encoding.columns * encoding.samples == 0 || encoding.samples > 4 ||
      !known_bits || encoding.bits_stored < 1 || encoding.bits_stored > bits ||
      (encoding.subsampled && (encoding.planar || encoding.columns % 2 != 0))) {
    throw vx::file_error(vx::text("its header is damaged or not supported: ", encoding.columns,
                                  " x ", encoding.rows, " pixels of ", encoding.samples,
                                  " samples, with ", encoding.bits_stored, " of ", bits, " bits"));
  }
  return encoding;
}

/// Whether the pixel data's tag and length end at `offset`.
bool follows_pixel_tag(const std::string& path, int64_t offset) {
  const storage::File file(path, O_RDONLY);
  std::string before(12, '\0');
  if (offset < std::ssize(before) || offset > file.size()) {
    return false;
  }
  file.read(offset - std::ssize(before), before.data(), std::ssize(before));
  const std::string_view little("\xe0\x7f\x10\0", 4);
  const std::string_view big("\x7f\xe0\0\x10", 4);
  return before.starts_with(little) || before.starts_with(big) || before.substr(4, 4) == little;
}

/// Where the pixel data's value starts, or 0. `reader` has read up to it.
int64_t pixel_offset(const std::string& path, const gdcm::Reader& reader, bool compressed) {
  auto offset = static_cast<int64_t>(reader.GetStreamCurrentPosition());
  // GDCM mends a header of mixed representations only when it reads the whole file.
  if (compressed && !follows_pixel_tag(path, offset)) {
    gdcm::Reader whole;
    whole.SetFileName(path.c_str());
    const gdcm::DataSet& set = whole.GetFile().GetDataSet();
    const gdcm::Tag tag = gdcm_tag(Tag::pixel_data);
    if (whole.Read() && set.FindDataElement(tag)) {
      const gdcm::SequenceOfFragments* fragments = set.GetDataElement(tag).GetSequenceOfFragments();
      offset = fragments ? storage::File(path, O_RDONLY).size() - fragments->ComputeLength() : 0;
    }
  }
  return follows_pixel_tag(path, offset) ? offset : 0;
}

int64_t frame_count(const Attributes& file) {
  const double count =
      file.text(Tag::frame_count).empty() ? 1 : file.number(Tag::frame_count).value_or(-1);
  if (count < 0 || count > INT32_MAX) {
    throw vx::file_error("its number of frames is damaged: " + printable(file, Tag::frame_count));
  }
  constexpr int most_frames = 1'000'000;
  if (count > most_frames) {
    throw vx::file_error(vx::text("its header promises ", printable(file, Tag::frame_count),
                                  " frames, and the limit is ", most_frames));
  }
  return std::max<int64_t>(static_cast<int64_t>(count), 1);
}

void count_whole_frames(const std::string& path, int64_t count, Header& header) {
  Encoding& encoding = header.encoding;
  encoding.storage = Storage::whole;
  encoding.big_endian = false;
  const long double promised = static_cast<long double>(count) * encoding.frame_bytes() /
                               (encoding.bits_allocated == 1 ? 8 : 1);
  if (const int64_t held = std::ssize(whole_pixel_data(path)); held < promised) {
    throw storage::cut_short(held, promised);
  }
  header.frames.resize(count);
}

std::string warning_for(const Attributes& file) {
  if (file.text(Tag::image_type).find("MOSAIC") != std::string::npos) {
    return "it is a Siemens mosaic, whose slices stay side by side; dcm2niix unpacks them";
  }
  return file.has(Tag::modality_lut) ? "its modality lookup table is not applied" : "";
}

}  // namespace

Header describe(const std::string& path) {
  gdcm::Reader reader;
  reader.SetFileName(path.c_str());
  const bool parsed = reader.ReadUpToTag(gdcm_tag(Tag::pixel_data), {gdcm_tag(Tag::pixel_data)});
  const Attributes meta(reader.GetFile().GetHeader());
  const Attributes file(reader.GetFile().GetDataSet());
  const Syntax& syntax = reader.GetFile().GetHeader().GetDataSetTransferSyntax();
  if (!syntax.IsValid() && meta.has(Tag::transfer_syntax)) {
    throw vx::file_error("GDCM does not know its transfer syntax, " +
                         printable(meta, Tag::transfer_syntax));
  }
  if (!parsed) {
    throw vx::file_error("its header is damaged or cut short");
  }
  Header header;
  header.is_image = is_image(meta, file);
  header.modality = printable(file, Tag::modality);
  if (!header.is_image) {
    return header;
  }
  header.series_uid = printable(file, Tag::series_uid);
  header.series_number = printable(file, Tag::series_number);
  header.description = printable(file, Tag::series_description);
  header.instance_uid = file.text(Tag::sop_instance);
  header.warning = warning_for(file);
  const int64_t offset =
      syntax.IsEncoded() ? 0 : pixel_offset(path, reader, syntax.IsEncapsulated());
  const bool located = offset != 0;
  try {
    if (!located && (syntax.IsEncapsulated() || !file.has(Tag::rows))) {
      throw vx::file_error("it ends before its pixels");
    }
    const Encoding& encoding = header.encoding = encoding_of(file, syntax);
    const int64_t count = frame_count(file);
    if (file.has(Tag::total_pixel_matrix_columns) && count > 1) {
      throw vx::file_error("it is a tiled whole-slide image; convert it with bioformats2raw");
    }
    // Big-endian bytes may be swapped in pairs, which GDCM undoes.
    if (!located || encoding.bits_allocated == 1 ||
        (encoding.big_endian && encoding.bits_allocated == 8)) {
      count_whole_frames(path, count, header);
    } else {
      locate_frames(path, offset, count, header);
    }
    describe_frames(file, header);
  } catch (const vx::Error& error) {
    // Only a header that is whole tells the series for sure.
    if (!located) {
      throw;
    }
    header.fault = error.what();
  }
  return header;
}

}  // namespace dicom
