// What the formats of this plugin share. ITK reads their headers and writes their files. It fills
// in what a short file lacks without a word, so pixels that lie plainly are read here.
#pragma once

#include <mutex>

#include "itk/image_io.hpp"
#include "storage/pixel_reader.hpp"

namespace itk_more {

/// While it lives, ITK prints no warnings and serves one thread. Its VTK reader sets the locale.
class QuietItk {
 public:
  QuietItk();
  ~QuietItk();

 private:
  std::unique_lock<std::mutex> lock_;
  bool warned_;
};

/// Opens a file that must hold at least a header of that length.
std::shared_ptr<const storage::File> open_with_header(const vx::File& file, int64_t header_bytes);
/// The type, the lengths and the channels. A fourth axis is time.
void read_header(itk::ImageIOBase& io, const std::string& path, vx_image_info& info);
/// The same, for a header that ITK should see without the rest of its file.
void read_header_alone(itk::ImageIOBase& io, std::string_view header, vx_image_info& info);
/// Removes a z axis that is there only because the format always has three.
void drop_plain_z(vx_image_info& info);

/// What a format can hold.
struct Limits {
  const char* name;
  std::vector<vx_type> types;
  /// Any number if empty.
  std::vector<int64_t> channels;
  bool slices;
  bool frames;
  int64_t longest;
};

void check_limits(const Limits& limits, const vx_image_info& info, const vx_sink* warnings);
/// Gives `io` the first `rank` of x, y, z and t. Lengths in the file are `scale` times the image's.
void set_axes(itk::ImageIOBase& io, const vx_image_info& info, int rank, double scale);

/// `Format` has these members:
///
///     static void check(const vx_image_info&, const vx_sink* warnings);
///     static itk::ImageIOBase::Pointer writer_for(const vx_image_info&);
template <class Format>
class Writer {
 public:
  static void check(const vx::File&, const vx_image_info& info, const vx_sink* warnings) {
    Format::check(info, warnings);
  }

  Writer(const vx_host* host, const vx::File& file, const vx_image_info& info)
      : host_(host), file_(file.path(), storage::File::new_file), info_(info) {}

  void write(const vx_region&, const void* pixels) const {
    storage::Layout(host_, info_, storage::interleaved_order)
        .store(pixels, [&](std::string_view stored) {
          const QuietItk quiet;
          file_.append(itk_formats::encode(Format::writer_for(info_), info_, stored));
        });
  }
  void commit() { file_.close(); }

 private:
  const vx_host* host_;
  storage::File file_;
  vx_image_info info_;
};

}  // namespace itk_more
