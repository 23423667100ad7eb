#include "io/output_file.hpp"

#include <unistd.h>

#include "image/table_data.hpp"
#include "io/formats.hpp"
#include "plan/regions.hpp"

namespace voxloom::host {
namespace {

class WritingStore : public FileStore {
 public:
  WritingStore(OutputFile& file, vx_type type, DevicePointer host)
      : FileStore(type, std::move(host)), file_(file) {}

 private:
  void write_pixels(const vx_region& region, const std::byte* pixels) override {
    file_.write(region, pixels);
  }

  OutputFile& file_;
};

/// The largest piece that lies together in the image and holds at most `bytes`.
Extent slab_of(const vx_image_info& info, int64_t bytes) {
  Extent slab{};
  int64_t room = bytes / vx::type_bytes(info.type);
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    slab[axis] = std::clamp<int64_t>(room, 1, info.shape[axis]);
    room /= info.shape[axis];
  }
  return slab;
}

}  // namespace

template <class Function>
void OutputFile::call(const Function& function, Kind kind) {
  Sink sink(services_, file_.path().string());
  if (function(sink.abi()) != VX_OK) {
    fail(kind, "cannot write {}", sink.message());
  }
}

OutputFile::OutputFile(const std::filesystem::path& name, const Symbol& symbol, Registry& registry,
                       Services& services, std::string owner)
    : file_(name),
      symbol_(symbol),
      format_(format_to_write(registry, file_.path(), symbol.kind)),
      services_(services),
      owner_(std::move(owner)) {
  file_.check_options(format_, symbol.kind == VX_VALUE_IMAGE ? format_.write_options : nullptr,
                      "writing");
  if (symbol.kind == VX_VALUE_IMAGE && format_.check != nullptr) {
    call(
        [&](const vx_sink* sink) {
          return file_.pass_to(
              [&](const vx_file* file) { return format_.check(file, &symbol_.info, sink); });
        },
        Kind::usage);
  }
  const int64_t memory = int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  if (symbol.kind == VX_VALUE_IMAGE && !writes_regions() && vx::byte_count(symbol.info) > memory) {
    fail(Kind::out_of_memory,
         "cannot write {}: {} is written at once, and {} are more than this machine's memory; "
         "TIFF, Zarr and .npy are written in parts",
         file_.path().string(), format_.name, size_text(vx::byte_count(symbol.info)));
  }
  check_destination(file_.path());
}

void OutputFile::check_destination(const std::filesystem::path& path) const {
  std::error_code ignored;
  const bool may_replace_folder =
      (format_.flags & VX_FORMAT_WRITES_FOLDER) != 0 &&
      std::filesystem::is_directory(path, ignored) &&
      (std::filesystem::is_empty(path, ignored) ||
       (format_.probe_folder != nullptr && format_.probe_folder(path.c_str()) != 0));
  check_writable(path, may_replace_folder);
}

Draft& OutputFile::draft() { return draft_ ? *draft_ : draft_.emplace(file_.path(), owner_); }

void OutputFile::write(const vx_region& region, const std::byte* pixels) {
  const std::lock_guard lock(mutex_);
  if (!writer_) {
    const std::filesystem::path path = draft().path();
    vx_writer* writer = nullptr;
    call([&](const vx_sink* sink) {
      return file_.with_path(path).pass_to([&](const vx_file* file) {
        return format_.create(services_.abi(), file, &symbol_.info, &writer, sink);
      });
    });
    writer_ = {writer, format_.destroy};
  }
  call([&](const vx_sink* sink) { return format_.write(writer_.get(), &region, pixels, sink); });
}

void OutputFile::write_from(Store& store, Lane& host) {
  const vx_region all = vx::whole(symbol_.info);
  const bool at_once = !writes_regions() || (store.whole() != nullptr && store.whole()->on_host());
  const int64_t bytes = std::min(host.device().budget() / 4, int64_t{64} << 20);
  const Extent slab = at_once ? std::to_array(all.extent) : slab_of(symbol_.info, bytes);
  for (int64_t index = 0; index < tile_count(all, slab); ++index) {
    const View part = store.read(tile_at(all, slab, index), host);
    write(part.region, part.data());
  }
}

void OutputFile::complete(const Outcome& outcome, Lane& host) {
  if (symbol_.kind != VX_VALUE_IMAGE) {
    const std::filesystem::path path = draft().path();
    const TableView view(outcome.table);
    call([&](const vx_sink* sink) {
      return format_.write_table(services_.abi(), path.c_str(), view.abi(), sink);
    });
    return;
  }
  if (!writer_) {
    write_from(*outcome.image, host);
  }
  call([&](const vx_sink* sink) { return format_.commit(writer_.get(), sink); });
  writer_.reset();
}

void OutputFile::check_destinations(const SourceFiles& sources) const {
  for (const std::filesystem::path& destination : destinations()) {
    sources.refuse_overwriting(destination);
    check_destination(destination);
  }
}

StorePointer writing_store(OutputFile& file, vx_type type, DevicePointer host) {
  return std::make_shared<WritingStore>(file, type, std::move(host));
}

}  // namespace voxloom::host
