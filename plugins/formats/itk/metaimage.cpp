// MetaImage, with the pixels in the header's file or in one other.
#include <bit>
#include <iomanip>

#include "formats.hpp"
#include "headed_file.hpp"
#include "image_io.hpp"
#include "storage/fields.hpp"
#include "storage/pixel_reader.hpp"
#include "storage/space.hpp"

// These come after image_io.hpp.
#include <itkMetaImageIO.h>

namespace itk_formats {
namespace {

/// By vx_type.
constexpr auto element_types = std::to_array<std::string_view>(
    {"", "MET_UCHAR", "MET_CHAR", "MET_USHORT", "MET_SHORT", "MET_UINT", "MET_INT",
     "MET_ULONG_LONG", "MET_LONG_LONG", "MET_FLOAT", "MET_DOUBLE"});
constexpr std::array dimensions = {VX_X, VX_Y, VX_Z, VX_T};
constexpr bool big_endian = std::endian::native == std::endian::big;

/// The lines up to ElementDataFile, which is always the last.
std::string header_of(const storage::File& file) {
  constexpr int64_t longest_header = 1 << 20;
  const std::string head = file.head(longest_header);
  const size_t last_line = head.find("\nElementDataFile");
  if (last_line == std::string::npos) {
    throw vx::file_error(
        head.empty() ? "it is empty"
                     : "it is cut short, or no MetaImage file: it has no ElementDataFile line");
  }
  return head.substr(0, std::min(head.find('\n', last_line + 1), head.size() - 1) + 1);
}

void require_numbers(const storage::Fields& fields, const std::string& key, int64_t count) {
  std::istringstream words(fields.text(key));
  for (std::string word; words >> word && storage::number_in<double>(word);) {
    --count;
  }
  if (count > 0) {
    throw vx::file_error(vx::text("its header is damaged: ", key, " is '", fields.text(key), "'"));
  }
}

/// MetaIO prints what it finds wrong to stderr and overruns its buffers on long lines, so it is
/// only given headers that pass here.
void check_header(const std::string& header, const storage::Fields& fields) {
  constexpr size_t longest_key = 254;
  constexpr size_t longest_line = 32767;
  std::istringstream lines(header);
  for (std::string line; std::getline(lines, line);) {
    if (!storage::trimmed(line).empty() &&
        (line.find('=') > longest_key || line.size() > longest_line)) {
      throw vx::file_error("its header is damaged: a line is not of the form 'key = value'");
    }
  }
  const auto rank = fields.number<int64_t>("NDims", 0);
  if (rank < 1 || rank > std::ssize(dimensions)) {
    throw vx::file_error(vx::text("its NDims is ", rank, ", and can be 1 to 4: x, y, z and time"));
  }
  if (header.find("NDims") > header.find("DimSize")) {
    throw vx::file_error("its header is damaged: DimSize comes before NDims");
  }
  require_numbers(fields, "DimSize", rank);
  for (const auto& [key, count] : {std::pair("ElementSpacing", rank),
                                   {"ElementSize", rank},
                                   {"Offset", rank},
                                   {"Position", rank},
                                   {"Origin", rank},
                                   {"CenterOfRotation", rank},
                                   {"TransformMatrix", rank * rank},
                                   {"Rotation", rank * rank},
                                   {"Orientation", rank * rank},
                                   {"ElementNumberOfChannels", 1}}) {
    if (fields.has(key)) {
      require_numbers(fields, key, count);
    }
    if (fields.has(key) && count == rank &&
        header.find(vx::text(key, " =")) < header.find("NDims")) {
      throw vx::file_error(vx::text("its header is damaged: ", key, " comes before NDims"));
    }
  }
}

vx_type element_type(std::string name) {
  name = name.substr(0, name.find("_ARRAY"));
  // MetaIO's long has 32 bits on every machine.
  name = name == "MET_LONG" ? "MET_INT" : name == "MET_ULONG" ? "MET_UINT" : name;
  const vx_type type = std::ranges::find(element_types, name) - element_types.begin();
  if (!vx::is_type(type)) {
    throw vx::file_error("its ElementType is '" + name + "'; save integers, float32 or float64");
  }
  return type;
}

void describe(const itk::MetaImageIO& io, vx_image_info& info, const vx_sink* warnings) {
  const unsigned int rank = io.GetNumberOfDimensions();
  storage::Space space;
  for (unsigned int axis = 0; axis < rank; ++axis) {
    vx::set_axis(info, dimensions.at(axis), static_cast<int>(io.GetDimensions(axis)));
  }
  for (int axis = 0; axis < vx::spatial_rank(info); ++axis) {
    space.origin[axis] = io.GetOrigin(axis);
    for (int row = 0; row < vx::spatial_rank(info); ++row) {
      space.steps[axis][row] = io.GetDirection(axis)[row] * io.GetSpacing(axis);
    }
  }
  if (io.GetNumberOfComponents() != 1) {
    vx::set_axis(info, VX_C, static_cast<int>(io.GetNumberOfComponents()));
  }
  info.unit = VX_UNIT_MM;
  storage::place(info, space, warnings);
  if (vx::has_axis(info, VX_T)) {
    info.time_step = std::abs(io.GetSpacing(3));
    storage::drop_filler_z(info);
  }
}

class Reader {
 public:
  Reader(const vx_host* host, const vx::File& file, vx_image_info& info, const vx_sink* warnings) {
    const auto own = std::make_shared<storage::File>(file.path(), O_RDONLY);
    const std::string header = header_of(*own);
    const storage::Fields fields(header);
    check_header(header, fields);
    info.type = element_type(fields.text("ElementType"));
    const auto io = itk::MetaImageIO::New();
    io->SetFileName(file.path());
    call_itk([&] { io->ReadImageInformation(); });
    describe(*io, info, warnings);
    storage::StoredPixels stored{own, std::ssize(header)};
    locate(file.path(), *io->GetMetaImagePointer(), fields, info, stored);
    pixels_.emplace(host, info, storage::interleaved_order, stored);
  }

  void read(const vx_region& region, void* pixels) { pixels_->read(region, pixels); }
  [[nodiscard]] const std::vector<std::filesystem::path>& companions() const { return companions_; }

 private:
  /// `stored` starts as what follows the header.
  void locate(const std::filesystem::path& path, const MetaImage& image,
              const storage::Fields& fields, const vx_image_info& info,
              storage::StoredPixels& stored) {
    const std::string name = fields.text("ElementDataFile");
    if (!image.BinaryData() || name.starts_with("LIST") || name.find('%') != std::string::npos) {
      throw vx::file_error("its pixels are text or lie in several files; save it as one .mha file");
    }
    if (strcasecmp(name.c_str(), "LOCAL") != 0) {
      companions_.push_back(storage::companion_path(path, name));
      stored = {storage::open_data_file(companions_.back())};
    }
    stored.swapped = image.BinaryDataByteOrderMSB() != big_endian;
    stored.compression =
        image.CompressedData() ? storage::Compression::deflate : storage::Compression::none;
    // A HeaderSize of -1 means that the pixels end the file.
    const auto skipped = fields.number<int64_t>("HeaderSize", 0);
    if (skipped > 0) {
      stored.start = skipped;
    } else if (skipped == -1 && !image.CompressedData()) {
      stored.start = std::max(
          stored.start, vx::cast<int64_t>(stored.file->size() - storage::promised_bytes(info)));
    }
  }

  std::vector<std::filesystem::path> companions_;
  std::optional<storage::PixelReader> pixels_;
};

struct MetaHeader {
  static constexpr const char* detached_extension = ".mhd";
  static constexpr const char* compressed_extension = ".zraw";
  static constexpr storage::Framing framing = storage::Framing::zlib;

  static std::string text(const vx_image_info& info, const DataPlace& data) {
    const int spatial = vx::spatial_rank(info);
    const int rank = vx::has_axis(info, VX_T) ? 4 : spatial;
    const double scale = vx::millimetres(info.unit);
    std::string text = vx::text("ObjectType = Image\nNDims = ", rank, "\nBinaryData = True\n",
                                "BinaryDataByteOrderMSB = ", big_endian ? "True" : "False",
                                "\nCompressedData = ", data.compressed ? "True\n" : "False\n");
    if (data.compressed) {
      constexpr int most_digits = 19;
      text +=
          vx::text("CompressedDataSize = ", std::setw(most_digits), data.compressed_bytes, '\n');
    }
    const auto add = [&](const char* key, int count, const auto& value) {
      text += vx::text(key, " =");
      for (int index = 0; index < count; ++index) {
        text += ' ' + storage::number_text(static_cast<double>(value(index)));
      }
      text += '\n';
    };
    add("TransformMatrix", rank * rank, [&](int index) {
      const auto [axis, row] = std::div(index, rank);
      return std::max(axis, row) < 3 ? storage::direction_of(info, axis)[row] : axis == row ? 1 : 0;
    });
    add("Offset", rank, [&](int axis) { return axis < spatial ? info.origin[axis] * scale : 0; });
    add("ElementSpacing", rank, [&](int axis) {
      return axis < spatial                    ? info.spacing[axis] * scale
             : axis == 3 && info.time_step > 0 ? info.time_step
                                               : 1;
    });
    add("DimSize", rank, [&](int axis) { return info.shape[dimensions[axis]]; });
    if (info.shape[VX_C] > 1) {
      text += vx::text("ElementNumberOfChannels = ", info.shape[VX_C], '\n');
    }
    return text + vx::text("ElementType = ", element_types[info.type],
                           "\nElementDataFile = ", data.file.empty() ? "LOCAL" : data.file, '\n');
  }
};

}  // namespace

vx_format metaimage_format() {
  static constexpr auto extensions = std::to_array<const char*>({".mha", ".mhd", nullptr});
  vx_format format =
      headed_format<Reader, MetaHeader>("metaimage", "MetaImage, through ITK.", extensions.data());
  format.probe = [](vx_bytes head) -> uint32_t {
    return storage::text_of(head).starts_with("ObjectType = Image");
  };
  return format;
}

}  // namespace itk_formats
