#include "page_reader.hpp"

namespace tiff_format {
namespace {

/// Widens values that are packed with the highest bit first.
template <class T>
void unpack(const char* packed, int bits, int64_t count, char* values) {
  uint32_t waiting = 0;
  int waiting_bits = 0;
  for (int64_t index = 0; index < count; ++index) {
    for (; waiting_bits < bits; waiting_bits += 8) {
      waiting = waiting << 8 | static_cast<uint8_t>(*packed++);
    }
    waiting_bits -= bits;
    const auto value = static_cast<T>(waiting >> waiting_bits & ((1U << bits) - 1));
    std::memcpy(values + index * sizeof(T), &value, sizeof(T));
  }
}

/// A page or a block as an image of its own.
vx_image_info info_of(const Page& page, const vx_region& box) {
  vx_image_info info = vx::blank_info(pixel_type(page.shape));
  std::ranges::copy(box.extent, info.shape);
  return info;
}

}  // namespace

std::optional<int64_t> BlockCache::find(const Key& key) const {
  const std::lock_guard lock(mutex_);
  const auto found = places_.find(key);
  return found != places_.end() ? std::optional(found->second) : std::nullopt;
}

void BlockCache::keep(const vx_host* host, const Key& key, const char* block, int64_t bytes) {
  std::unique_lock lock(mutex_);
  if (full_) {
    return;
  }
  try {
    if (!file_) {
      file_ = storage::nameless_file(host->scratch_folder);
    }
    const int64_t place = std::exchange(size_, size_ + bytes);
    lock.unlock();
    file_->write(place, block, bytes);
    lock.lock();
    places_[key] = place;
  } catch (const vx::Error&) {
    // Without room, blocks are decoded again.
    full_ = true;
  }
}

Handle& PageReader::handle_for(const Page& page) {
  if (file_ != page.file) {
    file_ = nullptr;
    directory_ = 0;
    handle_.emplace(*page.file, header_only_mode);
    file_ = page.file;
  }
  return *handle_;
}

const char* PageReader::decode(const Page& page, const vx_region& block) {
  Handle& handle = handle_for(page);
  if (directory_ != page.directory) {
    directory_ = 0;
    handle.call(TIFFSetSubDirectory, page.directory);
    if (is_jpeg_in_luma_and_chroma(handle)) {
      handle.set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
    directory_ = page.directory;
  }
  const int64_t room = handle.call(page.tiled ? TIFFTileSize : TIFFStripSize);
  if (room > room_) {
    block_ = std::make_unique_for_overwrite<char[]>(room);
    room_ = room;
  }
  const int64_t x = block.start[VX_X];
  const int64_t y = block.start[VX_Y];
  const int64_t sample = block.start[VX_C];
  const int64_t bytes =
      page.tiled ? handle.call(TIFFReadEncodedTile, TIFFComputeTile(handle.get(), x, y, 0, sample),
                               block_.get(), room)
                 : handle.call(TIFFReadEncodedStrip, TIFFComputeStrip(handle.get(), y, sample),
                               block_.get(), room);
  const int bits = page.shape.bits;
  const int64_t row_values = block.extent[VX_X] * block.extent[VX_C];
  const int64_t row_bytes = vx::divide_up(row_values * bits, 8);
  if (bytes < block.extent[VX_Y] * row_bytes) {
    throw vx::file_error("it is damaged: a strip or tile holds too few pixels");
  }
  if (bits % 8 == 0) {
    return block_.get();
  }
  const int64_t unpacked_row_bytes = row_values * vx::divide_up(bits, 8);
  unpacked_.resize(block.extent[VX_Y] * unpacked_row_bytes);
  for (int64_t row = 0; row < block.extent[VX_Y]; ++row) {
    (bits < 8 ? unpack<uint8_t> : unpack<uint16_t>)(&block_[row * row_bytes], bits, row_values,
                                                    &unpacked_[row * unpacked_row_bytes]);
  }
  return unpacked_.data();
}

void PageReader::read_block(const PagePart& part, const vx_region& block) {
  const Page& page = *part.page;
  const int64_t bytes = vx::divide_up(page.shape.bits, 8);
  const vx_region wanted = storage::shared_part(block, part.region);
  char* const to = part.pixels + storage::distance_to(wanted, part.region, part.strides) * bytes;
  const BlockCache::Key key = {&page, block.start[VX_X], block.start[VX_Y], block.start[VX_C]};
  if (const std::optional<int64_t> place = cache_.find(key)) {
    vx_region within = wanted;
    for (const int axis : storage::image_order) {
      within.start[axis] -= block.start[axis];
    }
    storage::RawPixels(host_, cache_.file(), *place, info_of(page, block),
                       storage::interleaved_order)
        .read(within, to, part.strides);
    return;
  }
  const char* const decoded = decode(page, block);
  const storage::Strides strides = storage::strides_of(block, storage::interleaved_order);
  storage::copy_box(wanted, decoded + storage::distance_to(wanted, block, strides) * bytes, strides,
                    to, part.strides, bytes);
  if (!vx::same_region(wanted, storage::shared_part(block, page.box()))) {
    cache_.keep(host_, key, decoded, vx::element_count(block) * bytes);
  }
}

void PageReader::read(const PagePart& part) {
  const Page& page = *part.page;
  if (page.raw_start != 0) {
    const Handle& handle = handle_for(page);
    const vx_image_info info = info_of(page, page.box());
    storage::RawPixels(host_, handle.file(),
                       page.raw_start + part.planes_before * vx::byte_count(info), info,
                       page.planar ? storage::image_order : storage::interleaved_order,
                       TIFFIsByteSwapped(handle.get()) != 0)
        .read(part.region, part.pixels, part.strides);
    return;
  }
  const auto first = [&](int axis, int64_t step) { return part.region.start[axis] / step * step; };
  const auto end = [&](int axis) { return part.region.start[axis] + part.region.extent[axis]; };
  const int64_t samples = page.block_samples();
  for (int64_t c = first(VX_C, samples); c < end(VX_C); c += samples) {
    for (int64_t y = first(VX_Y, page.block_height); y < end(VX_Y); y += page.block_height) {
      const int64_t rows = std::min(page.block_height, page.shape.height - y);
      for (int64_t x = first(VX_X, page.block_width); x < end(VX_X); x += page.block_width) {
        read_block(part, {{x, y, 0, c, 0}, {page.block_width, rows, 1, samples, 1}});
      }
    }
  }
}

}  // namespace tiff_format
