#include <cstdlib>

#include <fcntl.h>
#include <unistd.h>

#include "diagnostics/wording.hpp"
#include "execute/store.hpp"

namespace voxloom::host {
namespace {

class ScratchStore : public FileStore {
 public:
  ScratchStore(const vx_image_info& info, std::filesystem::path folder, DevicePointer host)
      : FileStore(info.type, std::move(host)), info_(info), folder_(std::move(folder)) {
    std::string name = (folder_ / ".voxloom-scratch-XXXXXX").string();
    file_ = mkostemp(name.data(), O_CLOEXEC);
    if (file_ < 0) {
      fail_with(errno);
    }
    unlink(name.c_str());
  }
  ScratchStore(const ScratchStore&) = delete;
  ScratchStore& operator=(const ScratchStore&) = delete;
  ~ScratchStore() override { close(file_); }

 private:
  [[noreturn]] void fail_with(int cause) const {
    fail(Kind::file,
         "cannot keep a scratch file of {} in {}: {}; VOXLOOM_SCRATCH_DIR names another folder",
         size_text(vx::byte_count(info_)), folder_.string(),
         std::generic_category().message(cause));
  }

  template <class Byte, class Transfer>
  void transfer(const vx_region& region, Byte* pixels, Transfer move) const {
    const vx::Runs runs(vx::whole(info_), region);
    const int64_t pixel = vx::type_bytes(info_.type);
    for (int64_t run = 0; run < runs.count(); ++run) {
      int64_t position = runs.start(run) * pixel;
      for (int64_t left = runs.length() * pixel; left > 0;) {
        const ssize_t moved = move(file_, pixels, left, position);
        if (moved == 0 || (moved < 0 && errno != EINTR)) {
          fail_with(moved == 0 ? EIO : errno);
        }
        const int64_t step = std::max<int64_t>(moved, 0);
        pixels += step;
        position += step;
        left -= step;
      }
    }
  }

  void read_pixels(const vx_region& region, std::byte* pixels) override {
    transfer(region, pixels, pread);
  }
  void write_pixels(const vx_region& region, const std::byte* pixels) override {
    transfer(region, pixels, pwrite);
  }

  vx_image_info info_;
  std::filesystem::path folder_;
  int file_;
};

}  // namespace

StorePointer scratch_store(const vx_image_info& info, const std::filesystem::path& folder,
                           DevicePointer host) {
  return std::make_shared<ScratchStore>(info, folder, std::move(host));
}

}  // namespace voxloom::host
