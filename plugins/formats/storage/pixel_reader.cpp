#include "storage/pixel_reader.hpp"

#include "storage/byte_order.hpp"

namespace storage {
namespace {

template <class Body>
void in_temporary_folder(const vx_host* host, const Body& body) {
  try {
    body();
  } catch (const vx::Error& error) {
    throw vx::file_error(vx::text("it cannot be unpacked in ", host->scratch_folder, ": ",
                                  error.what(), "; set VOXLOOM_SCRATCH_DIR to a folder with room"));
  }
}

}  // namespace

std::shared_ptr<const File> unpacked_file(const vx_host* host, int64_t bytes,
                                          const std::function<void(char*, int64_t)>& next) {
  constexpr int64_t bytes_per_step = 1 << 20;
  std::shared_ptr<const File> file;
  in_temporary_folder(host, [&] { file = nameless_file(host->scratch_folder); });
  std::string step;
  for (; bytes > 0; bytes -= bytes_per_step) {
    step.resize(std::min(bytes, bytes_per_step));
    next(step.data(), std::ssize(step));
    in_temporary_folder(host, [&] { file->append(step); });
  }
  return file;
}

PixelReader::PixelReader(const vx_host* host, const vx_image_info& info, const AxisOrder& order,
                         StoredPixels stored)
    : host_(host), info_(info), order_(order), stored_(std::move(stored)) {
  Source source(stored_.file, stored_.start, stored_.compression);
  source.skip(stored_.skipped);
  source.require_pixels(info);
}

void PixelReader::read(const vx_region& region, void* pixels) {
  if (stored_.compression != Compression::none) {
    Source source(stored_.file, stored_.start, stored_.compression);
    source.skip(stored_.skipped);
    if (vx::same_region(region, vx::whole(info_))) {
      Layout(host_, info_, order_).load(pixels, [&](char* stored) {
        source.read(stored, vx::byte_count(info_));
        source.finish();
        if (stored_.swapped) {
          swap_bytes(stored, vx::element_count(region), vx::type_bytes(info_.type));
        }
      });
      return;
    }
    const auto file = unpacked_file(host_, vx::byte_count(info_),
                                    [&](char* data, int64_t bytes) { source.read(data, bytes); });
    source.finish();
    stored_ = {.file = file, .swapped = stored_.swapped};
  }
  RawPixels(host_, *stored_.file, stored_.start + stored_.skipped, info_, order_, stored_.swapped)
      .read(region, pixels);
}

}  // namespace storage
