#include "vtk_header.hpp"

#include <strings.h>

#include "storage/numbers.hpp"

namespace itk_more {
namespace {

/// Any blanks part them, and their letter case does not count.
class Words {
 public:
  explicit Words(std::string_view text) : text_(text) {}

  /// In capitals.
  std::string next() {
    constexpr std::string_view blanks = " \t\r\n";
    const size_t first = text_.find_first_not_of(blanks, position_);
    move_to(text_.find_first_of(blanks, first));
    std::string word(text_.substr(first, position_ - first));
    for (char& letter : word) {
      letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    }
    return word;
  }

  template <class T>
  T number(std::string_view key) {
    const std::string word = next();
    const std::optional<T> value =
        storage::number_in<T>(word.substr(word.starts_with('+') ? 1 : 0));
    if (!value) {
      throw vx::file_error(vx::text("its header is damaged: ", key, " lacks a number"));
    }
    return *value;
  }

  /// Gives what is left of the line, and moves past its end.
  std::string_view rest_of_line() {
    const size_t first = position_;
    move_to(text_.find('\n', first));
    ++position_;
    return storage::trimmed(text_.substr(first, position_ - first));
  }

  /// Moves past the next word if it is this one. Binary values may follow instead.
  bool take(std::string_view word) {
    const size_t first = text_.find_first_not_of(" \t\r\n", position_);
    const bool found = first != std::string_view::npos && text_.size() - first > word.size() &&
                       strncasecmp(&text_[first], &word.front(), word.size()) == 0;
    position_ = found ? first + word.size() : position_;
    return found;
  }

  void skip(long double bytes) {
    move_to(bytes < text_.size() ? position_ + static_cast<size_t>(bytes) : text_.size());
  }
  [[nodiscard]] int64_t position() const { return static_cast<int64_t>(position_); }

 private:
  void move_to(size_t position) {
    if (position >= text_.size()) {
      throw vx::file_error("it is cut short, or no array of POINT_DATA starts in its first 64 KiB");
    }
    position_ = position;
  }

  std::string_view text_;
  size_t position_ = 0;
};

vx::Error unreadable(const std::string& word) {
  const bool is_keyword =
      word.size() < 40 &&
      std::ranges::all_of(word, [](char letter) { return letter > ' ' && letter <= '~'; });
  return vx::file_error(is_keyword
                            ? "it has " + word + ", which cannot be read; save it as .mha or .nrrd"
                            : "its header is damaged: a keyword is missing");
}

/// A long is as wide as on the 64-bit Linux and macOS that write it.
vx_type type_named(const std::string& name) {
  constexpr auto types =
      std::to_array<std::pair<std::string_view, vx_type>>({{"UNSIGNED_CHAR", VX_UINT8},
                                                           {"CHAR", VX_INT8},
                                                           {"SIGNED_CHAR", VX_INT8},
                                                           {"UNSIGNED_SHORT", VX_UINT16},
                                                           {"SHORT", VX_INT16},
                                                           {"UNSIGNED_INT", VX_UINT32},
                                                           {"INT", VX_INT32},
                                                           {"VTKIDTYPE", VX_INT32},
                                                           {"UNSIGNED_LONG", VX_UINT64},
                                                           {"LONG", VX_INT64},
                                                           {"VTKTYPEUINT64", VX_UINT64},
                                                           {"VTKTYPEINT64", VX_INT64},
                                                           {"FLOAT", VX_FLOAT32},
                                                           {"DOUBLE", VX_FLOAT64}});
  const auto* found = std::ranges::find(types, name, [](const auto& entry) { return entry.first; });
  if (found == types.end()) {
    throw unreadable(name);
  }
  return found->second;
}

struct FieldArray {
  uint32_t components;
  int64_t tuples;
  vx_type type;
};

FieldArray start_field_array(Words& words) {
  words.next();
  const FieldArray array = {words.number<uint32_t>("FIELD"), words.number<int64_t>("FIELD"),
                            type_named(words.next())};
  if (array.tuples < 0) {
    throw vx::file_error("its header is damaged: an array has a negative length");
  }
  words.rest_of_line();
  return array;
}

/// One that belongs to the whole data set, such as its time.
void skip_field(Words& words, bool is_text) {
  words.next();
  for (auto arrays = words.number<uint32_t>("FIELD"); arrays > 0; --arrays) {
    const FieldArray array = start_field_array(words);
    const long double values = 1.0L * array.components * array.tuples;
    for (int64_t value = 0; is_text && value < values; ++value) {
      words.next();
    }
    words.skip(is_text ? 0 : values * vx::type_bytes(array.type));
    if (words.take("METADATA")) {
      words.rest_of_line();
      while (!words.rest_of_line().empty()) {
      }
    }
  }
}

void read_grid(Words& words, VtkHeader& header, vx_image_info& info) {
  for (std::string key = words.next(); key != "POINT_DATA"; key = words.next()) {
    if (key == "FIELD") {
      skip_field(words, header.is_text);
      continue;
    }
    for (const int axis : {VX_X, VX_Y, VX_Z}) {
      if (key == "DIMENSIONS") {
        vx::set_axis(info, axis, words.number<int32_t>(key));
      } else if (key == "SPACING" || key == "ASPECT_RATIO") {
        header.space.steps[axis][axis] = words.number<double>(key);
      } else if (key == "ORIGIN") {
        header.space.origin[axis] = words.number<double>(key);
      } else {
        throw unreadable(key);
      }
    }
  }
  if (!vx::has_axis(info, VX_Z)) {
    throw vx::file_error("its header is damaged: it has no DIMENSIONS");
  }
  header.points = words.number<int64_t>("POINT_DATA");
}

/// Gives the number of its components.
int64_t start_array(Words& words, VtkHeader& header, vx_image_info& info) {
  const std::string key = words.next();
  words.next();
  if (key == "FIELD") {
    const auto arrays = words.number<uint32_t>(key);
    const FieldArray array = start_field_array(words);
    if (arrays == 0 || array.tuples != header.points) {
      throw vx::file_error("its header is damaged: its first array does not agree with POINT_DATA");
    }
    info.type = array.type;
    return array.components;
  }
  if (key == "COLOR_SCALARS") {
    header.has_colors = true;
    info.type = VX_UINT8;
    const auto components = words.number<int32_t>(key);
    info.flags = components == 3 || components == 4 ? VX_IMAGE_COLOR : 0U;
    words.rest_of_line();
    return components;
  }
  if (key != "SCALARS" && key != "VECTORS" && key != "NORMALS") {
    throw unreadable(key);
  }
  info.type = type_named(words.next());
  const std::string_view count = words.rest_of_line();
  if (key != "SCALARS") {
    return 3;
  }
  if (words.take("LOOKUP_TABLE")) {
    words.rest_of_line();
  }
  return count.empty() ? 1 : storage::number_in<int32_t>(count).value_or(0);
}

}  // namespace

VtkHeader parse_vtk_header(std::string_view head, vx_image_info& info) {
  if (!head.starts_with("# vtk DataFile")) {
    throw vx::file_error("it does not start as a legacy VTK file does");
  }
  Words words(head);
  words.rest_of_line();
  words.rest_of_line();  // The title, which may be empty.
  const std::string notation = words.next();
  if ((notation != "ASCII" && notation != "BINARY") || words.next() != "DATASET") {
    throw vx::file_error("its header is damaged: it lacks ASCII or BINARY, or DATASET");
  }
  if (words.next() != "STRUCTURED_POINTS") {
    throw vx::file_error("it holds a mesh or an uneven grid; resample it to structured points");
  }
  VtkHeader header;
  header.is_text = notation == "ASCII";
  read_grid(words, header, info);
  if (const int64_t components = start_array(words, header, info); components != 1) {
    vx::set_axis(info, VX_C, components);
  }
  header.start = words.position();
  return header;
}

}  // namespace itk_more
