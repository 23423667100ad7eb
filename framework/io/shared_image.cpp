#include "io/shared_image.hpp"

#include "io/formats.hpp"
#include "plugin/sink.hpp"

namespace voxloom::host {
namespace {

class SharedStore : public FileStore {
 public:
  SharedStore(SharedImage image, vx_type type, DevicePointer host)
      : FileStore(type, std::move(host)), image_(std::move(image)) {}

 private:
  void write_pixels(const vx_region& region, const std::byte* pixels) override {
    image_.write(region, pixels);
  }

  SharedImage image_;
};

}  // namespace

std::optional<SharedImage> SharedImage::named(const FileName& file, const vx_image_info& info,
                                              Registry& registry, Services& services) {
  const vx_format& format = format_to_write(registry, file.path(), VX_VALUE_IMAGE);
  const vx_shared_format* sharing = registry.sharing(format);
  if (sharing == nullptr) {
    return std::nullopt;
  }
  return SharedImage(file, info, format, *sharing, services);
}

SharedImage SharedImage::scratch(const std::filesystem::path& stem, const vx_image_info& info,
                                 Registry& registry, Services& services) {
  // Only the pixels matter, and a format may refuse some geometry.
  vx_image_info plain = vx::blank_info(info.type);
  plain.axes = info.axes;
  std::ranges::copy(info.shape, plain.shape);
  for (const vx_format* format : usable_formats(registry)) {
    const vx_shared_format* sharing = registry.sharing(*format);
    if (sharing != nullptr && sharing->scratch_ending != nullptr) {
      return {FileName(stem.native() + sharing->scratch_ending), plain, *format, *sharing,
              services};
    }
  }
  fail(Kind::unsupported,
       "tiles on a cluster need a format that many processes can write, and no plugin offers one; "
       "`voxloom env` lists those that were rejected");
}

template <class Function>
void SharedImage::call(const Function& function) const {
  Sink sink(*services_, path().string());
  if (file_.pass_to([&](const vx_file* file) { return function(file, sink.abi()); }) != VX_OK) {
    fail(Kind::file, "cannot write {}", sink.message());
  }
}

std::array<int64_t, VX_AXIS_COUNT> SharedImage::block() const {
  std::array<int64_t, VX_AXIS_COUNT> block = {1, 1, 1, 1, 1};
  call([&](const vx_file* file, const vx_sink* sink) {
    return sharing_->writing_block(file, &info_, block.data(), sink);
  });
  return block;
}

std::vector<int64_t> SharedImage::passes() const {
  std::vector<int64_t> counts;
  for (;;) {
    int64_t count = 0;
    call([&](const vx_file* file, const vx_sink* sink) {
      return sharing_->count_parts(file, &info_, counts.size(), &count, sink);
    });
    if (count < 1) {
      return counts;
    }
    counts.push_back(count);
  }
}

std::shared_ptr<vx_writer> SharedImage::new_writer() const {
  vx_writer* writer = nullptr;
  call([&](const vx_file* file, const vx_sink* sink) {
    return format_->create(services_->abi(), file, &info_, &writer, sink);
  });
  return {writer, format_->destroy};
}

void SharedImage::write(const vx_region& region, const std::byte* pixels) const {
  call([&](const vx_file*, const vx_sink* sink) {
    return format_->write(new_writer().get(), &region, pixels, sink);
  });
}

void SharedImage::finish(uint32_t pass, int64_t first_part, int64_t count) const {
  call([&](const vx_file*, const vx_sink* sink) {
    return sharing_->finish(new_writer().get(), pass, first_part, count, sink);
  });
}

StorePointer writing_store(SharedImage image, vx_type type, DevicePointer host) {
  return std::make_shared<SharedStore>(std::move(image), type, std::move(host));
}

}  // namespace voxloom::host
