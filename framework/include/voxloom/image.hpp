#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include <voxloom/device.hpp>
#include <voxloom/error.hpp>

namespace voxloom {

namespace host {
struct Access;
struct ImageData;
}  // namespace host

enum class PixelType {
  uint8 = 1,
  int8,
  uint16,
  int16,
  uint32,
  int32,
  uint64,
  int64,
  float32,
  float64
};

VOXLOOM_API std::string to_string(PixelType type);

template <class T>
  requires(std::is_arithmetic_v<T> && sizeof(T) <= 8)
inline constexpr PixelType pixel_type_of =
    std::is_floating_point_v<T>
        ? (sizeof(T) == 4 ? PixelType::float32 : PixelType::float64)
        : static_cast<PixelType>((sizeof(T) == 8 ? 7 : 1 + sizeof(T) / 2 * 2) +
                                 (std::is_signed_v<T> ? 1 : 0));

/// ITK's geometry, in LPS: point = origin + direction * (spacing * index), in x, y, z order.
struct Geometry {
  std::array<double, 3> spacing = {1, 1, 1};
  std::array<double, 3> origin = {0, 0, 0};
  /// By rows; the columns are the x, y and z axes.
  std::array<double, 9> direction = {1, 0, 0, 0, 1, 0, 0, 0, 1};
  /// "mm", "um", "nm", or empty.
  std::string unit{};
  /// Seconds between time points, or 0 when unknown.
  double time_step = 0;
};

struct ImageInfo {
  PixelType type = PixelType::uint8;
  /// Slowest axis first, as in NumPy.
  std::vector<int64_t> shape{};
  /// A subset of "tczyx", in that order. Left empty, it is the last letters of that.
  std::string axes{};
  Geometry geometry{};
  /// Whether c holds red, green, blue and perhaps alpha.
  bool color = false;
};

/// Pixels that never change, in host memory or on a device. Copies share them, any thread may use
/// them, and they may outlive their context.
class VOXLOOM_API Image {
 public:
  /// Copies dense pixels, x fastest.
  static Image copy(const ImageInfo& info, const void* pixels);
  /// Uses them where they lie. They must not change or go away while this image lives, or one that
  /// was computed from it; `owner` is kept for that long.
  static Image wrap(const ImageInfo& info, const void* pixels,
                    std::shared_ptr<const void> owner = nullptr);
  /// The same for pixels in a CUDA device's memory. The work that writes them must have ended.
  static Image wrap(const ImageInfo& info, const Device& device, uintptr_t address,
                    std::shared_ptr<const void> owner = nullptr);

  [[nodiscard]] ImageInfo info() const;
  [[nodiscard]] int64_t pixel_count() const;
  /// The id of the device whose memory holds the pixels, or empty for host memory.
  [[nodiscard]] std::string device() const;
  /// For other libraries, of pixels on a CUDA device. It is valid while the image lives, and the
  /// image's end then waits for all work on that device.
  [[nodiscard]] uintptr_t device_address() const;
  /// A copy in the device's memory, also if this image lies there.
  [[nodiscard]] Image copy_to(const Device& device) const;

  /// The pixels in host memory, valid while the image lives. The first call may download them.
  [[nodiscard]] const void* data() const;
  template <class T>
  [[nodiscard]] std::span<const T> pixels() const {
    require_type(pixel_type_of<T>);
    return {static_cast<const T*>(data()), static_cast<size_t>(pixel_count())};
  }

 private:
  friend struct host::Access;
  explicit Image(std::shared_ptr<const host::ImageData> state) : state_(std::move(state)) {}
  void require_type(PixelType type) const;

  std::shared_ptr<const host::ImageData> state_;
};

}  // namespace voxloom
