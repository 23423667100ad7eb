// The most bytes that one compressed byte can stand for. By these, a header that promises more than
// its file holds is refused before memory is set aside.
#pragma once

#include <cstdint>

namespace storage {

inline constexpr int64_t best_packbits_ratio = 64;
inline constexpr int64_t best_deflate_ratio = 1032;
inline constexpr int64_t best_lzw_ratio = 4096;
/// With Huffman codes, which take at least a bit for each block of a component.
inline constexpr int64_t best_jpeg_ratio = 8192;
inline constexpr int64_t best_zstd_ratio = 32768;
inline constexpr int64_t best_bzip2_ratio = 2'500'000;

}  // namespace storage
