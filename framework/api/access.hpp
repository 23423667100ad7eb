// What lies behind the public classes.
#pragma once

#include <voxloom/context.hpp>

#include "image/view.hpp"

namespace voxloom::host {

struct ImageData {
  ~ImageData();

  vx_image_info info;
  View view;
  /// A copy in host memory of pixels on a device, made when first asked for.
  mutable std::mutex mutex{};
  mutable BufferPointer downloaded{};
  /// Whether another library has their address, and so may have queued work that reads them.
  mutable std::atomic<bool> lent = false;
};

struct Access {
  static Runtime& runtime(const Context& context) { return *context.runtime_; }
  template <class Public>
  static const auto& state(const Public& object) {
    return object.state_;
  }
  template <class Public, class State>
  static Public make(State state) {
    return Public(std::move(state));
  }
};

Image make_image(const vx_image_info& info, View view);
/// On the lane's device, and complete on return.
View copied(const View& view, Lane& lane);

/// Runs the body of a public function, from which only an Error may leave.
template <class Body>
decltype(auto) at_boundary(const Body& body) {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    throw current_error();
  } catch (const std::filesystem::filesystem_error&) {
    throw current_error();
  }
}

}  // namespace voxloom::host
