#include "storage/gzip.hpp"

#include <memory>
#include <vector>

#define ZLIB_CONST
#include <zlib.h>

#include <voxloom/sdk/parallel.hpp>

namespace storage {
namespace {

constexpr int64_t bytes_per_block = 1 << 20;
constexpr int64_t blocks_per_thread = 4;

struct Block {
  std::string compressed;
  int64_t plain_bytes = 0;
  uLong checksum = 0;
};

/// A block that is not the last ends on a whole byte, so that the next can follow it.
Block compress_block(std::string_view plain, Framing framing, bool last) {
  constexpr int memory_level = 8;
  constexpr size_t room_for_flush = 16;
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, memory_level,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> ending(&stream, deflateEnd);
  Block block;
  block.plain_bytes = std::ssize(plain);
  block.compressed.resize(deflateBound(&stream, plain.size()) + room_for_flush);
  stream.next_in = reinterpret_cast<const Bytef*>(plain.data());
  stream.avail_in = plain.size();
  stream.next_out = reinterpret_cast<Bytef*>(block.compressed.data());
  stream.avail_out = block.compressed.size();
  block.checksum = framing == Framing::gzip ? crc32(0, stream.next_in, stream.avail_in)
                                            : adler32(1, stream.next_in, stream.avail_in);
  if (deflate(&stream, last ? Z_FINISH : Z_SYNC_FLUSH) != (last ? Z_STREAM_END : Z_OK)) {
    throw vx::file_error("zlib could not compress it");
  }
  block.compressed.resize(stream.total_out);
  return block;
}

std::string little_endian(uint32_t value) {
  return {static_cast<char>(value), static_cast<char>(value >> 8), static_cast<char>(value >> 16),
          static_cast<char>(value >> 24)};
}

}  // namespace

void append_deflated(const vx_host* host, const File& file, Framing framing,
                     std::string_view prefix, int64_t bytes, const ReadBytes& read) {
  using namespace std::string_view_literals;
  const bool gzip = framing == Framing::gzip;
  file.append(gzip ? "\x1f\x8b\x08\0\0\0\0\0\0\x03"sv : "\x78\x01"sv);
  uLong checksum = gzip ? 0 : 1;
  const auto append = [&](const Block& block) {
    file.append(block.compressed);
    checksum =
        (gzip ? crc32_combine : adler32_combine)(checksum, block.checksum, block.plain_bytes);
  };
  if (!prefix.empty()) {
    append(compress_block(prefix, framing, false));
  }
  const int64_t round = blocks_per_thread * vx::thread_count(host) * bytes_per_block;
  for (int64_t first = 0; first < bytes; first += round) {
    std::vector<Block> blocks(vx::divide_up(std::min(round, bytes - first), bytes_per_block));
    vx::parallel_for(host, std::ssize(blocks), [&](int64_t index, int) {
      const int64_t start = first + index * bytes_per_block;
      std::string plain(std::min(bytes_per_block, bytes - start), '\0');
      read(start, plain.data(), std::ssize(plain));
      blocks[index] = compress_block(plain, framing, start + std::ssize(plain) == bytes);
    });
    std::ranges::for_each(blocks, append);
  }
  const std::string sum = little_endian(checksum);
  file.append(gzip ? sum + little_endian(prefix.size() + bytes)
                   : std::string(sum.rbegin(), sum.rend()));
}

}  // namespace storage
