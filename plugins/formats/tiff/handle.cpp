#include "handle.hpp"

#include <cstdio>

namespace tiff_format {

bool has_signature(std::string_view head) {
  using namespace std::string_view_literals;
  const std::string_view start = head.substr(0, 4);
  return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

Handle::Handle(const std::filesystem::path& path, const char* mode)
    : file_(path, mode[0] == 'r' ? O_RDONLY : storage::File::new_file) {
  if (mode[0] == 'r' && !has_signature(file_.head(4))) {
    throw vx::file_error(file_.size() == 0 ? "it is empty"
                                           : "it does not start as a TIFF file does");
  }
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  if (!options) {
    throw std::bad_alloc();
  }
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
  lseek(file_.handle(), 0, SEEK_SET);
  forget_failures();
  tiff_.reset(TIFFFdOpenExt(file_.handle(), "TIFF", mode, options.get()));
  if (!tiff_) {
    throw failure();
  }
}

void Handle::close() {
  call(TIFFFlush);
  tiff_.reset();
  file_.close();
}

int Handle::on_error(TIFF*, void* self, const char*, const char* format, va_list values) {
  auto& handle = *static_cast<Handle*>(self);
  if (handle.message_[0] == '\0') {
    handle.system_error_ = errno;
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
  errno = 0;
  system_error_ = 0;
  damaged_ = false;
  message_[0] = '\0';
}

vx::Error Handle::failure() const {
  // A damaged offset makes a seek fail with EINVAL, which says nothing about the system.
  if (system_error_ != 0 && system_error_ != EINVAL) {
    return vx::file_error(std::generic_category().message(system_error_));
  }
  std::string_view cause = message_[0] != '\0' ? message_.data() : "libtiff gives no reason";
  cause.remove_prefix(cause.starts_with("TIFF: ") ? 6 : 0);
  const bool writing = (fcntl(file_.handle(), F_GETFL) & O_ACCMODE) != O_RDONLY;
  return vx::file_error(vx::text(writing ? "" : "it is cut short or damaged: ", cause));
}

}  // namespace tiff_format
