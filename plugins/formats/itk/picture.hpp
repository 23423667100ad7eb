// What PNG and JPEG share.
#pragma once

#include <csetjmp>

#include "storage/file.hpp"
#include "storage/layout.hpp"
#include "storage/promises.hpp"
#include "storage/ratios.hpp"
#include "storage/signature.hpp"

namespace itk_formats {

vx_image_info picture_info(vx_type type, int64_t width, int64_t height, int64_t samples);

/// libpng and libjpeg leave a failed call by a long jump, which this turns into an exception.
class Escape {
 public:
  /// `body` must own nothing that has a destructor.
  template <class Body>
  void run(const Body& body) {
    if (setjmp(target_) != 0) {
      throw vx::file_error(vx::text("it is cut short or damaged: ", message_.data()));
    }
    body();
  }

  [[noreturn]] void fail(std::string_view message) {
    message_[message.copy(message_.data(), message_.size() - 1)] = '\0';
    std::longjmp(target_, 1);
  }

 private:
  std::jmp_buf target_{};
  std::array<char, 256> message_{};
};

/// Reads through a `Decoder`, which is made from the file's bytes and has `info()`, `read(char*)`
/// and the `fewest_bytes()` that could hold its pixels. ITK's readers for these formats print to
/// stderr, and fill in what a short file lacks.
template <class Decoder>
class PictureReader {
 public:
  PictureReader(const vx_host* host, const vx::File& file, vx_image_info& info, const vx_sink*)
      : host_(host), contents_(storage::File(file.path(), O_RDONLY).contents()) {
    if (!contents_.starts_with(Decoder::magic)) {
      throw vx::file_error(contents_.empty()
                               ? "it is empty"
                               : vx::text("it does not start as a ", Decoder::name, " file does"));
    }
    const Decoder decoder(contents_);
    info = decoder.info();
    if (decoder.fewest_bytes() > std::ssize(contents_)) {
      throw storage::cut_short(std::ssize(contents_), storage::promised_bytes(info));
    }
  }

  void read(const vx_region&, void* pixels) const {
    Decoder decoder(contents_);
    storage::Layout(host_, decoder.info(), storage::interleaved_order)
        .load(pixels, [&](char* stored) { decoder.read(stored); });
  }

 private:
  const vx_host* host_;
  std::string contents_;
};

enum class PictureKind { png, jpeg };

void check_picture(PictureKind kind, const vx_image_info& info, const vx_sink* warnings);
std::string encode_picture(PictureKind kind, const vx_image_info& info,
                           std::string_view interleaved);

template <PictureKind kind>
class PictureWriter {
 public:
  static void check(const vx::File&, const vx_image_info& info, const vx_sink* warnings) {
    check_picture(kind, info, warnings);
  }

  PictureWriter(const vx_host* host, const vx::File& file, const vx_image_info& info)
      : host_(host), file_(file.path(), storage::File::new_file), info_(info) {}

  void write(const vx_region&, const void* pixels) const {
    storage::Layout(host_, info_, storage::interleaved_order)
        .store(pixels,
               [&](std::string_view stored) { file_.append(encode_picture(kind, info_, stored)); });
  }
  void commit() { file_.close(); }

 private:
  const vx_host* host_;
  storage::File file_;
  vx_image_info info_;
};

template <class Decoder, PictureKind kind>
vx_format picture_format(const char* name, const char* summary, const char* const* extensions) {
  vx_format format = vx::format(name, summary, extensions);
  format.probe = [](vx_bytes head) -> uint32_t {
    return storage::text_of(head).starts_with(Decoder::magic);
  };
  vx::set_reader<PictureReader<Decoder>>(format);
  vx::set_writer<PictureWriter<kind>>(format);
  return format;
}

}  // namespace itk_formats
