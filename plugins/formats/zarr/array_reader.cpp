#include "array_reader.hpp"

#include <mutex>

#include <voxloom/sdk/parallel.hpp>

#include "storage/byte_order.hpp"
#include "storage/file.hpp"

namespace zarr {
namespace {

namespace fs = std::filesystem;

/// Null if there is none. A link that leads nowhere is a lost file, not an empty chunk.
std::unique_ptr<storage::File> open_if_present(const fs::path& path) {
  std::error_code ignored;
  if (fs::symlink_status(path, ignored).type() == fs::file_type::not_found) {
    return nullptr;
  }
  return std::make_unique<storage::File>(path, O_RDONLY | O_NONBLOCK);
}

std::string read_range(const storage::File& file, uint64_t offset, uint64_t size) {
  const auto held = static_cast<uint64_t>(std::max<int64_t>(file.size(), 0));
  if (size > held || offset > held - size) {
    throw vx::file_error("it is cut short");
  }
  std::string bytes(size, '\0');
  file.read(static_cast<int64_t>(offset), bytes.data(), std::ssize(bytes));
  return bytes;
}

/// It refuses far more bytes than any codecs make of a chunk, before it reads them.
std::string read_chunk(const Array& array, const storage::File& file, uint64_t offset,
                       uint64_t size) {
  if (size > 2 * encoded_limit(array.chunk_bytes()) && std::cmp_less_equal(size, file.size())) {
    throw vx::file_error(
        vx::text("it holds ", size, " bytes, and the metadata promises ", array.chunk_bytes()));
  }
  return read_range(file, offset, size);
}

/// Names the file in the errors of `body`.
template <class Body>
auto within(const Array& array, const PerAxis& file, const Body& body) {
  try {
    return body();
  } catch (const vx::Error& error) {
    throw vx::file_error(vx::text(array.sharding ? "shard " : "chunk ",
                                  (array.folder.filename() / array.key(file)).string(), ": ",
                                  error.what()));
  }
}

}  // namespace

PerAxis ArrayReader::file_of(const PerAxis& cell) const {
  PerAxis file = cell;
  for (int axis = 0; array_.sharding && axis < VX_AXIS_COUNT; ++axis) {
    file[axis] /= array_.sharding->chunks[axis];
  }
  return file;
}

std::vector<uint64_t> ArrayReader::read_index(const PerAxis& shard) const {
  const auto file = open_if_present(array_.folder / array_.key(shard));
  if (!file) {
    return {};
  }
  const Sharding& sharding = *array_.sharding;
  const int64_t size = 16 * product(sharding.chunks);
  const int64_t stored_size = size + 4 * std::ssize(sharding.index_codecs);
  const int64_t offset = sharding.index_at_end ? file->size() - stored_size : 0;
  std::string bytes = decode(sharding.index_codecs, read_range(*file, offset, stored_size), size);
  if (sharding.index_swapped) {
    storage::swap_bytes(bytes.data(), size / 8, 8);
  }
  std::vector<uint64_t> index(size / 8);
  std::memcpy(index.data(), bytes.data(), size);
  return index;
}

ArrayReader::Indices ArrayReader::indices_for(const vx_region& cells) const {
  Indices indices;
  std::vector<Indices::iterator> entries;
  for (int64_t number = 0; array_.sharding && number < vx::element_count(cells); ++number) {
    if (const auto [entry, added] = indices.try_emplace(file_of(element_of(cells, number)));
        added) {
      entries.push_back(entry);
    }
  }
  vx::parallel_for(host_, std::ssize(entries), [&](int64_t number, int) {
    const PerAxis& shard = entries[number]->first;
    entries[number]->second = within(array_, shard, [&] { return read_index(shard); });
  });
  return indices;
}

std::optional<std::string> ArrayReader::stored(const PerAxis& cell, const Indices& indices) const {
  const fs::path path = array_.folder / array_.key(file_of(cell));
  if (!array_.sharding) {
    const auto file = open_if_present(path);
    return file ? std::optional(read_chunk(array_, *file, 0, file->size())) : std::nullopt;
  }
  const std::vector<uint64_t>& index = indices.at(file_of(cell));
  int64_t entry = 0;
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    entry += 2 * (cell[axis] % array_.sharding->chunks[axis]) * array_.sharding->strides[axis];
  }
  if (index.empty() || (index[entry] == UINT64_MAX && index[entry + 1] == UINT64_MAX)) {
    return std::nullopt;
  }
  return read_chunk(array_, storage::File(path, O_RDONLY), index[entry], index[entry + 1]);
}

ArrayReader::Chunk ArrayReader::decoded(const PerAxis& cell, const Indices& indices) const {
  if (const auto kept = cache_.find(cell); kept != cache_.end()) {
    return kept->second;
  }
  return within(array_, file_of(cell), [&]() -> Chunk {
    std::optional<std::string> encoded = stored(cell, indices);
    if (!encoded) {
      return nullptr;
    }
    std::string bytes = decode(array_.codecs, std::move(*encoded), array_.chunk_bytes());
    if (array_.swapped) {
      storage::swap_bytes(bytes.data(), product(array_.chunk), vx::type_bytes(array_.type));
    }
    if (array_.boolean) {
      std::ranges::replace_if(bytes, [](char value) { return value != 0; }, 1);
    }
    return std::make_shared<const std::string>(std::move(bytes));
  });
}

void ArrayReader::read(const vx_region& region, void* pixels) {
  const vx_region cells = array_.cells(region);
  const Indices indices = indices_for(cells);
  std::map<PerAxis, Chunk> kept;
  std::mutex mutex;
  vx::parallel_for(host_, vx::element_count(cells), [&](int64_t number, int) {
    const PerAxis cell = element_of(cells, number);
    const vx_region box = array_.box(cell);
    const vx_region part = storage::shared_part(box, region);
    const Chunk chunk = decoded(cell, indices);
    copy_part(chunk ? Source{chunk->data(), box, array_.strides}
                    : Source{array_.fill.data(), box, PerAxis{}},
              part, static_cast<char*>(pixels), region, array_.type);
    if (chunk && !vx::same_region(part, storage::shared_part(box, array_.whole()))) {
      const std::lock_guard lock(mutex);
      if ((std::ssize(kept) + 1) * array_.chunk_bytes() <= cache_bytes_) {
        kept.emplace(cell, chunk);
      }
    }
  });
  cache_ = std::move(kept);
}

}  // namespace zarr
