#include "handle.hpp"

#include <cstdio>

namespace tiff_format {

bool has_signature(std::string_view head) {
  using namespace std::string_view_literals;
  const std::string_view start = head.substr(0, 4);
  return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

Handle::Handle(const std::filesystem::path& path, const char* mode)
    : Handle(std::make_shared<storage::File>(
                 path, mode[0] == 'r' ? O_RDONLY | O_NONBLOCK : storage::File::new_file),
             mode) {}

Handle::Handle(std::shared_ptr<storage::File> file, const char* mode)
    : file_(std::move(file)), writing_(mode[0] != 'r'), size_(file_->size()) {
  if (!writing_ && !has_signature(file_->head(4))) {
    throw vx::file_error(size_ == 0 ? "it is empty" : "it does not start as a TIFF file does");
  }
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  if (!options) {
    throw std::bad_alloc();
  }
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
  // It is not mapped, since a mapped file that shrinks ends the process.
  tiff_.reset(TIFFClientOpenExt(
      "TIFF", mode, this, on_read, on_write, on_seek, [](void*) { return 0; },
      [](void* self) -> toff_t { return static_cast<Handle*>(self)->size_; }, nullptr, nullptr,
      options.get()));
  if (!tiff_) {
    throw failure();
  }
}

void Handle::reserve_strip(uint32_t strip, int64_t bytes) {
  call(TIFFWriteRawStrip, strip, &reserved_, bytes);
}

void Handle::close() {
  call(TIFFFlush);
  tiff_.reset();
  file_->close();
}

tmsize_t Handle::on_read(void* self, void* data, tmsize_t bytes) {
  auto& handle = *static_cast<Handle*>(self);
  bytes = std::min(bytes, std::max<int64_t>(handle.size_ - handle.position_, 0));
  try {
    handle.file_->read(handle.position_, static_cast<char*>(data), bytes);
  } catch (const vx::Error& error) {
    handle.read_failure_ = error;
    return -1;
  }
  handle.position_ += bytes;
  return bytes;
}

tmsize_t Handle::on_write(void* self, void* data, tmsize_t bytes) {
  auto& handle = *static_cast<Handle*>(self);
  const int64_t size = std::max(handle.size_, handle.position_ + bytes);
  try {
    if (data == &handle.reserved_) {
      handle.file_->resize(size);
    } else {
      handle.file_->write(handle.position_, static_cast<const char*>(data), bytes);
    }
  } catch (const vx::Error& error) {
    handle.write_failure_ = error;
    return -1;
  }
  handle.size_ = size;
  handle.position_ += bytes;
  return bytes;
}

toff_t Handle::on_seek(void* self, toff_t offset, int whence) {
  auto& handle = *static_cast<Handle*>(self);
  offset += whence == SEEK_END ? handle.size_ : whence == SEEK_CUR ? handle.position_ : 0;
  if (offset > INT64_MAX) {
    return static_cast<toff_t>(-1);
  }
  handle.position_ = static_cast<int64_t>(offset);
  return offset;
}

int Handle::on_error(TIFF*, void* self, const char*, const char* format, va_list values) {
  auto& handle = *static_cast<Handle*>(self);
  if (handle.message_[0] == '\0') {
    std::vsnprintf(handle.message_.data(), handle.message_.size(), format, values);
  }
  return 1;
}

/// Most warnings are about private tags. These decoders warn as they make up missing pixels.
int Handle::on_warning(TIFF* tiff, void* self, const char* module, const char* format,
                       va_list values) {
  const std::string_view source = module != nullptr ? module : "";
  if (source == "JPEGLib" || source.starts_with("Fax")) {
    static_cast<Handle*>(self)->damaged_ = true;
    on_error(tiff, self, module, format, values);
  }
  return 1;
}

void Handle::forget_failures() {
  read_failure_.reset();
  damaged_ = false;
  message_[0] = '\0';
}

vx::Error Handle::failure() const {
  if (write_failure_ || read_failure_) {
    return write_failure_ ? *write_failure_ : *read_failure_;
  }
  std::string_view cause = message_[0] != '\0' ? message_.data() : "libtiff gives no reason";
  cause.remove_prefix(cause.starts_with("TIFF: ") ? 6 : 0);
  return vx::file_error(vx::text(writing_ ? "" : "it is cut short or damaged: ", cause));
}

}  // namespace tiff_format
