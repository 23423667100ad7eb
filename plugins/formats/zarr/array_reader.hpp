// Regions of an array, from its chunks and shards.
#pragma once

#include <map>
#include <memory>

#include <voxloom/abi/host.h>

#include "array.hpp"

namespace zarr {

class ArrayReader {
 public:
  /// It keeps up to `cache_bytes` of the chunks that a read uses only in part, for the next read.
  ArrayReader(const vx_host* host, Array array, int64_t cache_bytes)
      : host_(host), array_(std::move(array)), cache_bytes_(cache_bytes) {}

  void read(const vx_region& region, void* pixels);

 private:
  /// Null for a chunk that is not stored.
  using Chunk = std::shared_ptr<const std::string>;
  /// An offset and a size for each chunk. Empty for a shard that is not stored.
  using Indices = std::map<PerAxis, std::vector<uint64_t>>;

  [[nodiscard]] PerAxis file_of(const PerAxis& cell) const;
  [[nodiscard]] Indices indices_for(const vx_region& cells) const;
  [[nodiscard]] std::vector<uint64_t> read_index(const PerAxis& shard) const;
  [[nodiscard]] std::optional<std::string> stored(const PerAxis& cell, const Indices&) const;
  [[nodiscard]] Chunk decoded(const PerAxis& cell, const Indices&) const;

  const vx_host* host_;
  Array array_;
  int64_t cache_bytes_;
  std::map<PerAxis, Chunk> cache_;
};

}  // namespace zarr
