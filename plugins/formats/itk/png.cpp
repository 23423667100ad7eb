// PNG, with its values as stored: no gamma, and the indices of a palette.
#include <bit>

#include <itk_png.h>

#include "formats.hpp"
#include "picture.hpp"

namespace itk_formats {
namespace {

class PngDecoder {
 public:
  static constexpr std::string_view name = "PNG";
  static constexpr std::string_view magic = "\x89PNG\r\n\x1a\n";

  explicit PngDecoder(std::string_view contents) : unread_(contents) {
    state_.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &escape_, on_error, on_warning);
    state_.header = png_create_info_struct(state_.png);
    if (state_.header == nullptr) {
      throw std::bad_alloc();
    }
    escape_.run([&] {
      png_set_read_fn(state_.png, &unread_, on_read);
      // Skips the optional chunks, for which libpng would allocate whatever length they claim.
      png_set_keep_unknown_chunks(state_.png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
      png_read_info(state_.png, state_.header);
      stored_bits_ = png_get_bit_depth(state_.png, state_.header);
      png_set_packing(state_.png);
      if (std::endian::native == std::endian::little) {
        png_set_swap(state_.png);
      }
      passes_ = png_set_interlace_handling(state_.png);
      png_read_update_info(state_.png, state_.header);
    });
  }

  [[nodiscard]] vx_image_info info() const {
    return picture_info(png_get_bit_depth(state_.png, state_.header) == 16 ? VX_UINT16 : VX_UINT8,
                        png_get_image_width(state_.png, state_.header),
                        png_get_image_height(state_.png, state_.header),
                        png_get_channels(state_.png, state_.header));
  }

  [[nodiscard]] int64_t fewest_bytes() const {
    return vx::element_count(vx::whole(info())) * stored_bits_ / 8 / storage::best_deflate_ratio;
  }

  void read(char* pixels) {
    const int64_t height = info().shape[VX_Y];
    const size_t row_bytes = png_get_rowbytes(state_.png, state_.header);
    escape_.run([&] {
      for (int64_t row = 0; row < passes_ * height; ++row) {
        png_read_row(state_.png, reinterpret_cast<png_bytep>(pixels + row % height * row_bytes),
                     nullptr);
      }
      png_read_end(state_.png, nullptr);
    });
  }

 private:
  struct State {
    png_structp png = nullptr;
    png_infop header = nullptr;

    State() = default;
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() { png_destroy_read_struct(&png, &header, nullptr); }
  };

  static void on_error(png_structp png, const char* message) {
    static_cast<Escape*>(png_get_error_ptr(png))->fail(message);
  }
  /// libpng warns of colour profiles and other chunks that do not bear on the values.
  static void on_warning(png_structp, const char*) {}
  static void on_read(png_structp png, png_bytep data, size_t bytes) {
    auto& unread = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (unread.size() < bytes) {
      png_error(png, "its data ends early");
    }
    unread.remove_prefix(unread.copy(reinterpret_cast<char*>(data), bytes));
  }

  std::string_view unread_;
  Escape escape_;
  State state_;
  int passes_ = 1;
  int stored_bits_ = 0;
};

}  // namespace

vx_format png_format() {
  static constexpr auto extensions = std::to_array<const char*>({".png", nullptr});
  return picture_format<PngDecoder, PictureKind::png>(
      "png", "PNG of 8 or 16 bits, without geometry.", extensions.data());
}

}  // namespace itk_formats
