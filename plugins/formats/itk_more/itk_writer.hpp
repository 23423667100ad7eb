// Writes a whole image through one of ITK's ImageIO classes.
#pragma once

#include <mutex>

#include "itk/image_io.hpp"
#include "storage/layout.hpp"

namespace itk_more {

/// ITK does not promise that its writers may run at once.
inline std::mutex itk_mutex;

/// Gives `io` the first `rank` of x, y, z and t. Lengths in the file are `scale` times the image's.
void set_axes(itk::ImageIOBase& io, const vx_image_info& info, int rank, double scale);

/// `Format` has these members:
///
///     static void check(const vx_image_info&, const vx_sink* warnings);
///     static itk::ImageIOBase::Pointer writer_for(const vx_image_info&);
template <class Format>
class ItkWriter {
 public:
  static void check(const vx::File&, const vx_image_info& info, const vx_sink* warnings) {
    Format::check(info, warnings);
  }

  ItkWriter(const vx_host* host, const vx::File& file, const vx_image_info& info)
      : host_(host), file_(file.path(), storage::File::new_file), info_(info) {}

  void write(const vx_region&, const void* pixels) const {
    storage::Layout(host_, info_, storage::interleaved_order)
        .store(pixels, [&](std::string_view stored) {
          const std::lock_guard lock(itk_mutex);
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
