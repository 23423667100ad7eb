#include "codecs.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include <blosc.h>
#include <libdeflate.h>
#include <zstd.h>

#include <voxloom/sdk/file.hpp>

#include "storage/ratios.hpp"

namespace zarr {
namespace {

vx::Error damaged(std::string_view codec) {
  return vx::file_error(vx::text("its ", codec, " data is damaged or cut short"));
}

template <class T>
std::unique_ptr<T, void (*)(T*)> owned(T* handle, void (*release)(T*)) {
  if (handle == nullptr) {
    throw std::bad_alloc();
  }
  return {handle, release};
}

/// Castagnoli's CRC (RFC 3720), eight bytes at a time as in Kounavis and Berry (2005).
uint32_t crc32c(std::string_view bytes) {
  static constexpr auto tables = [] {
    std::array<std::array<uint32_t, 256>, 8> result{};
    for (uint32_t byte = 0; byte < 256; ++byte) {
      uint32_t value = byte;
      for (auto& table : result) {
        for (int bit = 0; bit < 8; ++bit) {
          value = (value >> 1) ^ ((value & 1) * 0x82f63b78);
        }
        table[byte] = value;
      }
    }
    return result;
  }();
  uint32_t crc = ~0U;
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    uint32_t next = 0;
    for (int index = 0; index < 8; ++index) {
      next ^= tables[7 - index][static_cast<uint8_t>(bytes[index] ^ (uint64_t{crc} >> 8 * index))];
    }
    crc = next;
  }
  for (const char byte : bytes) {
    crc = (crc >> 8) ^ tables[0][static_cast<uint8_t>(crc ^ byte)];
  }
  return ~crc;
}

void strip_checksum(std::string& bytes) {
  if (bytes.size() < 4) {
    throw damaged("crc32c");
  }
  uint32_t stated = 0;
  for (int index = 0; index < 4; ++index) {
    stated = stated << 8 | static_cast<uint8_t>(bytes.back());
    bytes.pop_back();
  }
  if (crc32c(bytes) != stated) {
    throw vx::file_error("it is damaged: its crc32c checksum does not match");
  }
}

std::string from_blosc(std::string_view bytes, size_t limit) {
  size_t size = 0;
  if (blosc_cbuffer_validate(bytes.data(), bytes.size(), &size) != 0 || size > limit ||
      size > bytes.size() * storage::best_zstd_ratio) {
    throw damaged("blosc");
  }
  std::string result(size, '\0');
  if (blosc_decompress_ctx(bytes.data(), result.data(), size, 1) != std::ssize(result)) {
    throw damaged("blosc");
  }
  return result;
}

std::string from_zstd(std::string_view bytes, size_t limit) {
  std::string result(std::min(limit, bytes.size() * storage::best_zstd_ratio), '\0');
  const size_t size = ZSTD_decompress(result.data(), result.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) {
    throw damaged("zstd");
  }
  result.resize(size);
  return result;
}

/// Writers confuse gzip and zlib, so the bytes decide which it is.
std::string from_deflate(std::string_view bytes, size_t limit) {
  const bool gzip = bytes.starts_with("\x1f\x8b");
  const auto inflate = gzip ? libdeflate_gzip_decompress : libdeflate_zlib_decompress;
  const auto state = owned(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  std::string result(std::min(limit, bytes.size() * storage::best_deflate_ratio), '\0');
  size_t size = 0;
  if (inflate(state.get(), bytes.data(), bytes.size(), result.data(), result.size(), &size) !=
      LIBDEFLATE_SUCCESS) {
    throw damaged(gzip ? "gzip" : "zlib");
  }
  result.resize(size);
  return result;
}

/// The size of the result, or 0 after a failure.
size_t compress(Codec codec, std::string_view bytes, int64_t element_bytes, std::string& result) {
  if (codec == Codec::blosc) {
    return std::max(
        0, blosc_compress_ctx(blosc_level, BLOSC_SHUFFLE, element_bytes, bytes.size(), bytes.data(),
                              result.data(), result.size(), "zstd", 0, 1));
  }
  if (codec == Codec::zstd) {
    const auto state =
        owned<ZSTD_CCtx>(ZSTD_createCCtx(), [](ZSTD_CCtx* handle) { ZSTD_freeCCtx(handle); });
    ZSTD_CCtx_setParameter(state.get(), ZSTD_c_compressionLevel, zstd_level);
    ZSTD_CCtx_setParameter(state.get(), ZSTD_c_checksumFlag, 1);
    const size_t size =
        ZSTD_compress2(state.get(), result.data(), result.size(), bytes.data(), bytes.size());
    return ZSTD_isError(size) != 0 ? 0 : size;
  }
  const auto state = owned(libdeflate_alloc_compressor(gzip_level), libdeflate_free_compressor);
  return libdeflate_gzip_compress(state.get(), bytes.data(), bytes.size(), result.data(),
                                  result.size());
}

}  // namespace

size_t encoded_limit(size_t size) { return size + size / 64 + 1024; }

std::string decode(const std::vector<Codec>& codecs, std::string bytes, int64_t size) {
  const size_t limit = encoded_limit(size);
  for (auto codec = codecs.rbegin(); codec != codecs.rend(); ++codec) {
    switch (*codec) {
      case Codec::blosc: bytes = from_blosc(bytes, limit); break;
      case Codec::zstd: bytes = from_zstd(bytes, limit); break;
      case Codec::gzip:
      case Codec::zlib: bytes = from_deflate(bytes, limit); break;
      case Codec::crc32c: strip_checksum(bytes); break;
    }
  }
  if (std::ssize(bytes) != size) {
    throw vx::file_error(
        vx::text("it holds ", bytes.size(), " bytes, and the metadata promises ", size));
  }
  return bytes;
}

std::string encode(Codec codec, std::string_view bytes, int64_t element_bytes) {
  std::string result(encoded_limit(bytes.size()), '\0');
  result.resize(compress(codec, bytes, element_bytes, result));
  if (result.empty()) {
    throw std::bad_alloc();
  }
  return result;
}

}  // namespace zarr
