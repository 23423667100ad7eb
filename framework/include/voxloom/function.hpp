// A program's own code as an operation.
#pragma once

#include <functional>
#include <optional>

#include <voxloom/image.hpp>

namespace voxloom {

/// It runs on the host, once for each time point and channel, and perhaps on several threads at
/// once.
struct Function {
  /// Gives an image of the first input's shape. The inputs are only valid until it returns. What it
  /// throws fails the run, with its message.
  std::function<Image(const std::vector<Image>& inputs)> body;
  size_t input_count = 1;
  /// Inputs are cast to this type first.
  std::optional<PixelType> input_type{};
  /// The result is cast to it; by default the first input's type, after its cast.
  std::optional<PixelType> result_type{};
  /// How far a result's voxel looks along x, y and z. With it, the body may get tiles with such a
  /// margin in place of whole volumes, so the image need not fit in memory.
  std::optional<std::array<int64_t, 3>> halo{};

  /// For a C function that fills `result`, and returns 0 if it succeeds.
  template <class In, class Out>
  static Function from_c(int (*function)(const In* image, Out* result, int64_t width,
                                         int64_t height, int64_t depth)) {
    const auto body = [function](const std::vector<Image>& inputs) {
      ImageInfo info = inputs[0].info();
      std::vector<int64_t> size(info.shape.rbegin(), info.shape.rend());
      size.resize(3, 1);
      const auto result = std::make_shared<std::vector<Out>>(inputs[0].pixel_count());
      if (const int status =
              function(inputs[0].pixels<In>().data(), result->data(), size[0], size[1], size[2])) {
        throw std::runtime_error("it returned " + std::to_string(status));
      }
      info.type = pixel_type_of<Out>;
      return Image::wrap(info, result->data(), result);
    };
    return {body, 1, pixel_type_of<In>, pixel_type_of<Out>};
  }
};

}  // namespace voxloom
