#include "storage/pixel_writer.hpp"

namespace storage {

void PixelWriter::store_in(const File& file, int64_t start) {
  file.resize(std::max(file.size(), start + vx::byte_count(info_)));
  target_.emplace(host_, file, start, info_, order_);
}

void PixelWriter::compress_with(Compress compress, std::filesystem::path folder) {
  compress_ = std::move(compress);
  folder_ = std::move(folder);
}

void PixelWriter::write(const vx_region& region, const void* pixels) {
  if (!target_) {
    if (vx::same_region(region, vx::whole(info_)) &&
        agree_on(region, strides_of(region), strides_of(region, order_))) {
      compress_([&](int64_t position, char* data, int64_t bytes) {
        std::memcpy(data, static_cast<const char*>(pixels) + position, bytes);
      });
      return;
    }
    spool_ = nameless_file(folder_);
    store_in(*spool_, 0);
  }
  target_->write(region, pixels);
}

void PixelWriter::finish() {
  if (spool_) {
    compress_(
        [&](int64_t position, char* data, int64_t bytes) { spool_->read(position, data, bytes); });
  }
  target_.reset();
  spool_.reset();
}

}  // namespace storage
