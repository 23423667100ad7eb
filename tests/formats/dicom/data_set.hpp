// DICOM files put together element by element, in explicit VR little endian.
#pragma once

#include "../formats.hpp"

namespace formats {

class DataSet {
 public:
  /// A CT image of 3 x 2 unsigned pixels, from `first` upwards.
  static DataSet image(uint16_t first = 1) {
    std::vector<uint16_t> pixels(6);
    for (uint16_t& pixel : pixels) {
      pixel = first++;
    }
    return DataSet()
        .set(0x0008'0016, "UI", "1.2.840.10008.5.1.4.1.1.2")
        .set(0x0008'0018, "UI", "1.2.3." + std::to_string(first))
        .set(0x0008'0060, "CS", "CT")
        .series("1", "Head")
        .set(0x0028'0004, "CS", "MONOCHROME2")
        .set(0x0028'0030, "DS", "0.5\\0.25")
        .number(0x0028'0002, 1)
        .number(0x0028'0010, 2)
        .number(0x0028'0011, 3)
        .bits(16, 16)
        .pixels(raw(pixels));
  }
  static DataSet slice(double z, uint16_t first) {
    return image(first).at("1\\2\\" + std::to_string(z)).facing(R"(1\0\0\0\1\0)");
  }

  DataSet& set(uint32_t tag, const std::string& kind, std::string value) {
    value.append(value.size() % 2, kind == "UI" || kind[0] == 'O' ? '\0' : ' ');
    const bool is_long = kind[0] == 'O' || kind == "SQ";
    elements_[tag] = tag_bytes(tag) + kind +
                     (is_long ? raw<uint16_t>({0}) + raw<uint32_t>({uint32_t(value.size())})
                              : raw<uint16_t>({uint16_t(value.size())})) +
                     value;
    return *this;
  }
  DataSet& number(uint32_t tag, uint16_t value) { return set(tag, "US", raw<uint16_t>({value})); }
  DataSet& sequence(uint32_t tag, const std::vector<DataSet>& items) {
    std::string value;
    for (const DataSet& set : items) {
      value += item(set.body());
    }
    return set(tag, "SQ", value);
  }
  DataSet& erase(uint32_t tag) {
    elements_.erase(tag);
    return *this;
  }

  DataSet& at(const std::string& position) { return set(0x0020'0032, "DS", position); }
  DataSet& facing(const std::string& cosines) { return set(0x0020'0037, "DS", cosines); }
  DataSet& frames(int count) { return set(0x0028'0008, "IS", std::to_string(count)); }
  DataSet& pixels(const std::string& bytes) { return set(0x7fe0'0010, "OW", bytes); }
  DataSet& fragments(const std::vector<std::string>& pieces) {
    std::string& element = elements_[0x7fe0'0010];
    element = tag_bytes(0x7fe0'0010) + "OB" + raw<uint16_t>({0, 0xffff, 0xffff}) + item("");
    for (const std::string& piece : pieces) {
      element += item(piece);
    }
    element += tag_bytes(0xfffe'e0dd) + raw<uint32_t>({0});
    return *this;
  }
  DataSet& series(const std::string& number, const std::string& description) {
    return set(0x0020'000e, "UI", "1.2.9." + number)
        .set(0x0020'0011, "IS", number)
        .set(0x0008'103e, "LO", description);
  }
  DataSet& bits(uint16_t allocated, uint16_t stored, bool is_signed = false) {
    return number(0x0028'0100, allocated)
        .number(0x0028'0101, stored)
        .number(0x0028'0102, stored - 1)
        .number(0x0028'0103, is_signed ? 1 : 0);
  }
  DataSet& rescale(const std::string& slope, const std::string& intercept) {
    return set(0x0028'1053, "DS", slope).set(0x0028'1052, "DS", intercept);
  }

  [[nodiscard]] std::string body() const {
    std::string bytes;
    for (const auto& [tag, element] : elements_) {
      bytes += element;
    }
    return bytes;
  }
  [[nodiscard]] std::string file(const std::string& syntax = "1.2.840.10008.1.2.1") const {
    const std::string meta = DataSet().set(0x0002'0010, "UI", syntax).body();
    return std::string("DICM").insert(0, 128, '\0') +
           DataSet().set(0x0002'0000, "UL", raw<uint32_t>({uint32_t(meta.size())})).body() + meta +
           body();
  }

 private:
  static std::string tag_bytes(uint32_t tag) { return raw<uint32_t>({tag >> 16 | tag << 16}); }
  static std::string item(const std::string& bytes) {
    return tag_bytes(0xfffe'e000) + raw<uint32_t>({uint32_t(bytes.size())}) + bytes;
  }

  std::map<uint32_t, std::string> elements_;
};

class DicomTest : public FormatTest {
 protected:
  [[nodiscard]] Image image_of(const DataSet& set) const { return read(put("a.dcm", set.file())); }
  /// Adds a file to the folder "scan".
  void add(const std::string& name, const DataSet& set) const { put("scan/" + name, set.file()); }
};

/// The first pixel of each plane of 3 x 2.
inline std::vector<double> corners(const Image& image) {
  const std::vector<double> values = support::Volume(image).values;
  std::vector<double> result;
  for (size_t index = 0; index < values.size(); index += 6) {
    result.push_back(values[index]);
  }
  return result;
}

}  // namespace formats
