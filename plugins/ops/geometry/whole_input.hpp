// An input of a native call as one array, for code that reads it in no order.
#pragma once

#include <voxloom/sdk/operation.hpp>

namespace geometry {

template <class T>
class WholeInput {
 public:
  /// With a `type` of T's size, it holds that type's bits.
  WholeInput(const vx::Call& call, uint32_t index, vx_type type = vx::type_of<T>) {
    const auto reader = call.reader<T>(index, type);
    data_ = reader.read(0, 0, nullptr);
    if (data_ == nullptr) {
      const vx::Scratch<T>& copy =
          copy_.emplace(call.scratch<T>(vx::element_count(call.input_region(index))));
      vx::parallel_ranges(call.host(), copy.size(), 1 << 16, [&](int64_t first, int64_t last, int) {
        reader.copy(first, last - first, copy.data() + first);
      });
      data_ = copy.data();
    }
  }

  [[nodiscard]] const T* data() const { return data_; }

 private:
  std::optional<vx::Scratch<T>> copy_;
  const T* data_ = nullptr;
};

}  // namespace geometry
