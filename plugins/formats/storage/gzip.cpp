#include "storage/gzip.hpp"

#include <memory>
#include <vector>

#define ZLIB_CONST
#include <zlib.h>

#include <voxloom/sdk/parallel.hpp>

namespace storage {
namespace {

constexpr size_t bytes_per_block = 1 << 20;
constexpr int64_t blocks_per_thread = 8;

struct Block {
  std::string_view plain;
  std::string compressed{};
  uLong checksum = 0;
};

/// A block that is not the last ends on a whole byte, so that the next can follow it.
void compress_block(Block& block, bool last) {
  constexpr int memory_level = 8;
  constexpr size_t room_for_flush = 16;
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, memory_level,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> ending(&stream, deflateEnd);
  block.compressed.resize(deflateBound(&stream, block.plain.size()) + room_for_flush);
  stream.next_in = reinterpret_cast<const Bytef*>(block.plain.data());
  stream.avail_in = block.plain.size();
  stream.next_out = reinterpret_cast<Bytef*>(block.compressed.data());
  stream.avail_out = block.compressed.size();
  block.checksum = crc32(0, stream.next_in, stream.avail_in);
  if (deflate(&stream, last ? Z_FINISH : Z_SYNC_FLUSH) != (last ? Z_STREAM_END : Z_OK)) {
    throw vx::file_error("zlib could not compress it");
  }
  block.compressed.resize(stream.total_out);
}

std::string little_endian(uint32_t value) {
  return {static_cast<char>(value), static_cast<char>(value >> 8), static_cast<char>(value >> 16),
          static_cast<char>(value >> 24)};
}

}  // namespace

// The framing is that of RFC 1952.
void append_gzip(const vx_host* host, const File& file,
                 std::initializer_list<std::string_view> pieces) {
  std::vector<Block> blocks;
  for (const std::string_view piece : pieces) {
    for (size_t start = 0; start < piece.size(); start += bytes_per_block) {
      blocks.push_back({piece.substr(start, bytes_per_block)});
    }
  }
  using namespace std::string_view_literals;
  file.append("\x1f\x8b\x08\0\0\0\0\0\0\x03"sv);
  uLong checksum = 0;
  uint32_t length = 0;
  const int64_t round = blocks_per_thread * vx::thread_count(host);
  for (int64_t first = 0; first < std::ssize(blocks); first += round) {
    const int64_t count = std::min(round, std::ssize(blocks) - first);
    vx::parallel_for(host, count, [&](int64_t index, int) {
      compress_block(blocks[first + index], first + index + 1 == std::ssize(blocks));
    });
    for (int64_t index = first; index < first + count; ++index) {
      const Block block = std::move(blocks[index]);
      file.append(block.compressed);
      checksum = crc32_combine(checksum, block.checksum, std::ssize(block.plain));
      length += block.plain.size();
    }
  }
  file.append(little_endian(checksum) + little_endian(length));
}

}  // namespace storage
