#include "execute/store.hpp"

namespace voxloom::host {
namespace {

class MemoryStore : public Store {
 public:
  explicit MemoryStore(View whole) : whole_(std::move(whole)) {}

  [[nodiscard]] const View* whole() const override { return &whole_; }
  View read(const vx_region& region, Lane& lane) override { return extract(whole_, region, lane); }
  void write(const View& view, Lane& lane) override {
    if (view.buffer != whole_.buffer) {
      copy_part(view, whole_, view.region, lane);
    }
  }

 private:
  View whole_;
};

}  // namespace

StorePointer memory_store(View whole) { return std::make_shared<MemoryStore>(std::move(whole)); }

View FileStore::read(const vx_region& region, Lane& lane) {
  const View view = allocate_view(host_lane(lane), type_, region);
  read_pixels(region, view.data());
  return extract(view, region, lane);
}

void FileStore::write(const View& view, Lane& lane) {
  const View on_host = view.on_host() ? view : allocate_view(host_lane(lane), type_, view.region);
  if (!view.on_host()) {
    copy_part(view, on_host, view.region, lane);
  }
  write_pixels(view.region, on_host.data());
}

void FileStore::read_pixels(const vx_region&, std::byte*) {
  fail(Kind::internal, "the plan reads a file that is being written");
}

void FileStore::write_pixels(const vx_region&, const std::byte*) {
  fail(Kind::internal, "the plan writes a file that is being read");
}

}  // namespace voxloom::host
