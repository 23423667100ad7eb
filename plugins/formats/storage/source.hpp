// Bytes that are read in order from a file, which may hold them compressed.
#pragma once

#include <memory>

#include "storage/file.hpp"

namespace storage {

enum class Compression {
  none,
  deflate,  ///< with gzip's or zlib's framing
  bzip2
};

class Decoder;

class Source {
 public:
  Source(std::shared_ptr<const File> file, int64_t start, Compression compression);
  ~Source();

  /// Throws if the file is too short for `info`'s pixels, before memory is set aside for them.
  void require_pixels(const vx_image_info& info) const;
  void read(char* data, int64_t bytes);
  void skip(int64_t bytes);
  /// Reads on to the checksum that covers what has been read.
  void finish();

 private:
  /// Gives fewer than `bytes` only at the end of the compressed stream.
  int64_t decode(char* data, int64_t bytes);

  std::shared_ptr<const File> file_;
  int64_t position_;
  Compression compression_;
  std::unique_ptr<Decoder> decoder_;
  std::string input_;
  std::string_view unread_;
  bool ended_ = false;
};

/// Names the file if it cannot be opened, since the host knows of the header alone.
std::shared_ptr<const File> open_data_file(const std::filesystem::path& path);

}  // namespace storage
