#include <cstring>

#include "api/access.hpp"
#include "api/addresses.hpp"
#include "image/info.hpp"

namespace voxloom {

using namespace host;

ImageData::~ImageData() {
  if (lent) {
    wait_for_borrowers(*view.buffer->device);
  }
}

Image host::make_image(const vx_image_info& info, View view) {
  return Access::make<Image>(
      std::shared_ptr<const ImageData>(new ImageData{info, std::move(view)}));
}

View host::copied(const View& view, Lane& lane) {
  View copy = allocate_view(lane, view.type, view.region);
  copy_part(view, copy, view.region, lane);
  lane.finish();
  return copy;
}

std::string to_string(PixelType type) { return vx::type_name(static_cast<vx_type>(type)); }

Image Image::wrap(const ImageInfo& info, const void* pixels, std::shared_ptr<const void> owner) {
  const vx_image_info abi = abi_info(info);
  if (pixels == nullptr || reinterpret_cast<uintptr_t>(pixels) % vx::type_bytes(abi.type) != 0) {
    fail(Kind::usage, "the pixels' address is null, or not aligned for {}", to_string(info.type));
  }
  const BufferPointer buffer = borrowed_buffer(pixels, vx::byte_count(abi), std::move(owner));
  return make_image(abi, {buffer, 0, abi.type, vx::whole(abi)});
}

Image Image::copy(const ImageInfo& info, const void* pixels) {
  const BufferPointer buffer = host_buffer(vx::byte_count(abi_info(info)));
  if (pixels == nullptr) {
    fail(Kind::usage, "the pixels' address is null");
  }
  std::memcpy(buffer->data, pixels, buffer->bytes);
  return wrap(info, buffer->data, buffer);
}

ImageInfo Image::info() const { return public_info(state_->info); }

int64_t Image::pixel_count() const { return vx::element_count(state_->view.region); }

std::string Image::device() const {
  return state_->view.on_host() ? "" : state_->view.buffer->device->id();
}

Image Image::copy_to(const voxloom::Device& device) const {
  return at_boundary([&] {
    return make_image(state_->info, copied(state_->view, Access::state(device)->lane()));
  });
}

const void* Image::data() const {
  const View& view = state_->view;
  if (view.on_host()) {
    return view.data();
  }
  // In a forked child this throws, where the lock might never come free.
  Lane& lane = view.buffer->device->lane();
  const std::lock_guard lock(state_->mutex);
  if (!state_->downloaded) {
    const View copy{host_buffer(view.bytes()), 0, view.type, view.region};
    copy_part(view, copy, view.region, lane);
    state_->downloaded = copy.buffer;
  }
  return state_->downloaded->data;
}

void Image::require_type(PixelType type) const {
  if (static_cast<vx_type>(type) != state_->info.type) {
    fail(Kind::usage, "the image holds {}, not {}", vx::type_name(state_->info.type),
         to_string(type));
  }
}

}  // namespace voxloom
