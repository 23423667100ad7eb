#include "io/image_reader.hpp"

#include "image/info.hpp"
#include "io/formats.hpp"
#include "io/numbering.hpp"
#include "io/readers.hpp"

namespace voxloom::host {
namespace {

class ReadingStore : public FileStore {
 public:
  ReadingStore(ReaderPointer reader, DevicePointer host)
      : FileStore(reader->info().type, std::move(host)), reader_(std::move(reader)) {}

 private:
  void read_pixels(const vx_region& region, std::byte* pixels) override {
    reader_->read(region, pixels);
  }

  ReaderPointer reader_;
};

Paths images_in(const std::filesystem::path& folder, Registry& registry) {
  Paths files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (!entry.path().filename().string().starts_with('.') &&
        has_image_extension(registry, entry.path())) {
      files.push_back(entry.path());
    }
  }
  if (files.empty()) {
    fail(Kind::file, "cannot read {}: {}", folder.string(),
         error ? error.message() : "it is a folder with no image directly in it");
  }
  return files;
}

}  // namespace

ReaderPointer open_image(const std::filesystem::path& name, Registry& registry,
                         Services& services) {
  const FileName file(name);
  std::error_code ignored;
  if (number_field(file.path().filename().string()) &&
      !std::filesystem::exists(file.path(), ignored)) {
    Paths files = files_numbered_like(file.path());
    if (files.empty()) {
      fail(Kind::file,
           "cannot read {}: no file has that name with a number in place of its first %d",
           file.path().string());
    }
    return open_sequence(file, std::move(files), registry, services);
  }
  if (const vx_format* format = format_to_read(registry, file.path())) {
    return open_file(file, *format, services, registry.sharing(*format));
  }
  return open_sequence(file, images_in(file.path(), registry), registry, services);
}

View ImageReader::read_whole(Lane& host) {
  View view;
  try {
    view = allocate_view(host, info().type, vx::whole(info()));
  } catch (const Error& error) {
    fail(error.kind(), "cannot read {} ({}): {}", header().path.string(), shape_text(info()),
         error.what());
  }
  read(view.region, view.data());
  return view;
}

StorePointer reading_store(ReaderPointer reader, DevicePointer host) {
  return std::make_shared<ReadingStore>(std::move(reader), std::move(host));
}

StorePointer store_of(const ReaderPointer& reader, const DevicePointer& host) {
  return reader->header().reads_regions ? reading_store(reader, host)
                                        : memory_store(reader->read_whole(host->lane()));
}

}  // namespace voxloom::host
