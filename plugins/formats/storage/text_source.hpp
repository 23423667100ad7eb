// Pixels that are read in order from a file that holds them as text.
#pragma once

#include "storage/file.hpp"

namespace storage {

enum class Notation {
  /// With blanks or commas between them.
  numbers,
  /// Two digits for each byte, and blanks anywhere.
  hexadecimal
};

class TextSource {
 public:
  TextSource(std::shared_ptr<const File> file, int64_t start, vx_type type, Notation notation)
      : file_(std::move(file)), position_(start), type_(type), notation_(notation) {}

  /// Throws if the file is too short for `info`'s pixels, before memory is set aside for them.
  void require_pixels(const vx_image_info& info) const;
  /// `bytes` are those of whole pixels.
  void read(char* data, int64_t bytes);

 private:
  /// A blank at the file's end.
  char next_letter();
  /// At most `longest` letters.
  std::string next_word(size_t longest);

  std::shared_ptr<const File> file_;
  int64_t position_;
  vx_type type_;
  Notation notation_;
  std::string input_;
  size_t used_ = 0;
  bool ended_ = false;
};

}  // namespace storage
