// What turns the bytes of a chunk into those of its file, and back.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace zarr {

enum class Codec { blosc, zstd, gzip, zlib, crc32c };

/// The levels at which `encode` compresses, which the metadata must state.
inline constexpr int blosc_level = 1;
inline constexpr int zstd_level = 1;
inline constexpr int gzip_level = 1;

/// No less than any codec makes of `size` bytes.
size_t encoded_limit(size_t size);

/// Undoes `codecs`, last first. Fails unless that gives `size` bytes.
std::string decode(const std::vector<Codec>& codecs, std::string bytes, int64_t size);
/// For blosc, zstd and gzip.
std::string encode(Codec codec, std::string_view bytes, int64_t element_bytes);

}  // namespace zarr
