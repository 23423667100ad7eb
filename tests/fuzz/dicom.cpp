// DICOM attributes, frames, RLE and the sorting of a series. GDCM gives up on most damaged files,
// so the files are well formed: a part "file" starts one, and a part "00280010 US" adds an element
// to it. Elements between "52009229 SQ" and "end" are an item, and a part "fragment" adds one to
// the pixels. A file whose part holds "rle" is compressed so.
#include <charconv>
#include <map>

#include "decoder/decoder.hpp"
#include "decoders.hpp"
#include "reading.hpp"
#include "storage/file.hpp"

namespace {

using Parts = std::span<const fuzz::Part>;

constexpr uint32_t pixel_tag = 0x7fe0'0010;
constexpr uint32_t item_tag = 0xfffe'e000;

std::string number(uint64_t value, size_t bytes) {
  std::string text;
  for (; text.size() < bytes; value >>= 8) {
    text += static_cast<char>(value);
  }
  return text;
}

std::string tag_bytes(uint32_t tag) { return number(tag >> 16, 2) + number(tag, 2); }

std::string padded(std::string_view value) {
  return std::string(value).append(value.size() % 2, '\0');
}

std::string item(std::string_view value) {
  return tag_bytes(item_tag) + number(padded(value).size(), 4) + padded(value);
}

std::string element(uint32_t tag, const std::string& kind, std::string_view value) {
  const size_t size = padded(value).size();
  const bool is_long = kind == "OW" || kind == "SQ";
  return tag_bytes(tag) + kind + (is_long ? number(0, 2) + number(size, 4) : number(size, 2)) +
         padded(value);
}

/// Takes parts up to the next "end" or "file".
std::string data_set(Parts& parts, int depth) {
  // GDCM aborts on a file whose data set is empty.
  constexpr uint32_t modality_tag = 0x0008'0060;
  std::map<uint32_t, std::string> elements = {{modality_tag, element(modality_tag, "CS", "MR")}};
  std::map<uint32_t, std::string> items;
  while (!parts.empty() && parts[0].name != "file") {
    const auto& [name, bytes] = parts[0];
    parts = parts.subspan(1);
    uint32_t tag = 0;
    std::from_chars(name.data(), name.data() + name.size(), tag, 16);
    const bool is_public = tag >> 16 >= 8 && (tag >> 16) % 2 == 0 && tag <= pixel_tag;
    if (name == "end") {
      break;
    }
    if (name == "fragment" && depth == 0) {
      elements[pixel_tag] = tag_bytes(pixel_tag) + "OB" + number(0, 2) + number(UINT32_MAX, 4) +
                            item("") + (items[0] += item(bytes)) + tag_bytes(0xfffe'e0dd) +
                            number(0, 4);
    } else if (is_public && name.ends_with("SQ") && depth < 3 && tag != pixel_tag) {
      const std::string inner = item(data_set(parts, depth + 1));
      elements[tag] = element(tag, "SQ", items[tag] += inner);
    } else if (is_public) {
      elements[tag] = element(tag,
                              tag == pixel_tag       ? "OW"
                              : name.ends_with("US") ? "US"
                                                     : "LO",
                              bytes);
    }
  }
  std::string body;
  for (const auto& [tag, bytes] : elements) {
    body += bytes;
  }
  return body;
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): it stands in for the one in decoders.cpp.
dicom::Reply dicom::ask_decoder(Request request) {
  try {
    if (request.describe) {
      return {.header = describe(request.path)};
    }
    return {.pixels = decode(request)};
  } catch (const std::exception& error) {
    throw vx::file_error(error.what());
  }
}

void fuzz::try_input(std::string_view input) {
  static const Formats formats = formats_of(voxloom_plugin_v1);
  // The decoder keeps the last file that it read whole, and knows it by its name and time.
  static int64_t files = 0;
  const std::vector<Part> all = parts_of(input);
  for (Parts parts = all; !parts.empty();) {
    const bool rle = parts[0].bytes.find("rle") != std::string_view::npos;
    const std::string meta =
        element(0x0002'0010, "UI", rle ? "1.2.840.10008.1.2.5" : "1.2.840.10008.1.2.1");
    parts = parts.subspan(1);
    write_file(folder() / "scan" / vx::text(1'000'000'000 + files++, ".dcm"),
               std::string(128, '\0') + "DICM" +
                   element(0x0002'0000, "UL", number(meta.size(), 4)) + meta + data_set(parts, 0));
  }
  try_reading(*formats[0], input.size() % 2 == 0 ? "scan" : "scan#gaps=resample");
}
