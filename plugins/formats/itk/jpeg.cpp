// JPEG, grey or RGB.
#include <cstdio>

#include <itk_jpeg.h>

#include "formats.hpp"
#include "picture.hpp"

namespace itk_formats {
namespace {

class JpegDecoder {
 public:
  static constexpr std::string_view name = "JPEG";
  static constexpr std::string_view magic = "\xff\xd8\xff";

  explicit JpegDecoder(std::string_view contents) {
    state_.err = jpeg_std_error(&errors_);
    state_.client_data = &escape_;
    errors_.error_exit = on_error;
    errors_.emit_message = on_message;
    escape_.run([&] {
      jpeg_create_decompress(&state_);
      jpeg_mem_src(&state_, reinterpret_cast<const unsigned char*>(contents.data()),
                   contents.size());
      jpeg_read_header(&state_, TRUE);
    });
    if (state_.out_color_space != JCS_GRAYSCALE && state_.out_color_space != JCS_RGB) {
      throw vx::file_error("its colours are neither grey nor RGB; save it as RGB");
    }
  }

  [[nodiscard]] vx_image_info info() const {
    return picture_info(VX_UINT8, state_.image_width, state_.image_height, state_.num_components);
  }

  /// Arithmetic codes can be shorter than any bound.
  [[nodiscard]] int64_t fewest_bytes() const {
    return state_.arith_code != 0 ? 0 : vx::byte_count(info()) / storage::best_jpeg_ratio;
  }

  void read(char* pixels) {
    const size_t row_bytes = size_t{state_.image_width} * state_.num_components;
    escape_.run([&] {
      jpeg_start_decompress(&state_);
      while (state_.output_scanline < state_.output_height) {
        auto* row = reinterpret_cast<JSAMPROW>(pixels + state_.output_scanline * row_bytes);
        jpeg_read_scanlines(&state_, &row, 1);
      }
      jpeg_finish_decompress(&state_);
    });
  }

 private:
  static void on_error(j_common_ptr state) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    state->err->format_message(state, message.data());
    static_cast<Escape*>(state->client_data)->fail(message.data());
  }
  /// A negative level is a warning, after which libjpeg would make up the pixels that it lacks.
  static void on_message(j_common_ptr state, int level) {
    const int code = state->err->msg_code;
    const bool harmless =
        code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
    if (level < 0 && !harmless) {
      on_error(state);
    }
  }

  Escape escape_;
  jpeg_error_mgr errors_{};
  jpeg_decompress_struct state_{};
  std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> ending_{
      &state_, jpeg_destroy_decompress};
};

}  // namespace

vx_format jpeg_format() {
  static constexpr auto extensions = std::to_array<const char*>({".jpg", ".jpeg", nullptr});
  vx_format format = picture_format<JpegDecoder, PictureKind::jpeg>(
      "jpeg", "JPEG, which is lossy and has no geometry.", extensions.data());
  format.flags |= VX_FORMAT_LOSSY;
  return format;
}

}  // namespace itk_formats
