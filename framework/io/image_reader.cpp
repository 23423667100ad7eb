#include "io/image_reader.hpp"

#include "image/info.hpp"
#include "io/formats.hpp"

namespace voxloom::host {
namespace {

class ReadingStore : public FileStore {
 public:
  ReadingStore(std::shared_ptr<ImageReader> reader, DevicePointer host)
      : FileStore(reader->info().type, std::move(host)), reader_(std::move(reader)) {}

 private:
  void read_pixels(const vx_region& region, std::byte* pixels) override {
    reader_->read(region, pixels);
  }

  std::shared_ptr<ImageReader> reader_;
};

}  // namespace

template <class Function>
void ImageReader::call(const Function& function) {
  Sink sink(services_, file_.string());
  if (const vx_status status = function(sink.abi()); status != VX_OK) {
    fail(status == VX_ERROR_OUT_OF_MEMORY ? Kind::out_of_memory : Kind::file, "cannot read {}",
         sink.message());
  }
}

ImageReader::ImageReader(const std::filesystem::path& file, Registry& registry, Services& services)
    : file_(file), format_(format_to_read(registry, file)), services_(services) {
  vx_reader* reader = nullptr;
  call([&](const vx_sink* sink) {
    return format_.open(services.abi(), file.c_str(), &info_, &reader, sink);
  });
  reader_ = {reader, format_.close};
  info_.size = sizeof(info_);
  if (const std::string fault = fault_in(info_); !fault.empty()) {
    fail(Kind::file, "cannot read {}: {}", file.string(), fault);
  }
}

void ImageReader::read(const vx_region& region, std::byte* pixels) {
  const std::lock_guard lock(mutex_);
  call([&](const vx_sink* sink) { return format_.read(reader_.get(), &region, pixels, sink); });
}

View ImageReader::read_whole(Lane& host) {
  View view;
  try {
    view = allocate_view(host, info_.type, vx::whole(info_));
  } catch (const Error& error) {
    fail(error.kind(), "cannot read {} ({}): {}", file_.string(), shape_text(info_), error.what());
  }
  read(view.region, view.data());
  return view;
}

StorePointer reading_store(std::shared_ptr<ImageReader> reader, DevicePointer host) {
  return std::make_shared<ReadingStore>(std::move(reader), std::move(host));
}

}  // namespace voxloom::host
