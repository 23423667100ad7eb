// Where an image is kept while a plan runs.
#pragma once

#include "image/view.hpp"

namespace voxloom::host {

/// Any thread may use one, each for a region of its own.
class Store {
 public:
  virtual ~Store() = default;

  /// All that it holds, if it lies in memory.
  [[nodiscard]] virtual const View* whole() const { return nullptr; }
  /// The pixels of a region, where the lane's device can use them.
  virtual View read(const vx_region& region, Lane& lane) = 0;
  virtual void write(const View& view, Lane& lane) = 0;
};

using StorePointer = std::shared_ptr<Store>;

StorePointer memory_store(View whole);

/// A store that moves regions through host memory, which it takes from `host`.
class FileStore : public Store {
 public:
  FileStore(vx_type type, DevicePointer host) : type_(type), host_(std::move(host)) {}

  View read(const vx_region& region, Lane& lane) final;
  void write(const View& view, Lane& lane) final;

 protected:
  virtual void read_pixels(const vx_region& region, std::byte* pixels);
  virtual void write_pixels(const vx_region& region, const std::byte* pixels);

 private:
  Lane& host_lane(Lane& lane) const { return lane.device().native() ? lane : host_->lane(); }

  vx_type type_;
  DevicePointer host_;
};

/// A file without a name, which goes away with the store or the process.
StorePointer scratch_store(const vx_image_info& info, const std::filesystem::path& folder,
                           DevicePointer host);

}  // namespace voxloom::host
