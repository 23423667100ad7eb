#include "storage/source.hpp"

#include <span>

#define ZLIB_CONST
#include <bzlib.h>
#include <zlib.h>

#include "storage/promises.hpp"
#include "storage/ratios.hpp"

namespace storage {

class Decoder {
 public:
  Decoder() = default;
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  /// Shortens both by what it uses, and tells whether the stream has ended.
  virtual bool step(std::string_view& input, std::span<char>& output) = 0;
};

namespace {

constexpr int64_t input_bytes = 1 << 16;
/// Both libraries count in 32 bits.
constexpr int64_t most_bytes_per_step = 1 << 30;

vx::Error damaged() { return vx::file_error("its compressed data is damaged"); }

class Inflater : public Decoder {
 public:
  Inflater() {
    constexpr int either_framing = 32;
    if (inflateInit2(&stream_, MAX_WBITS + either_framing) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  ~Inflater() override { inflateEnd(&stream_); }

  bool step(std::string_view& input, std::span<char>& output) override {
    stream_.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream_.avail_in = input.size();
    stream_.next_out = reinterpret_cast<Bytef*>(output.data());
    stream_.avail_out = output.size();
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      throw damaged();
    }
    input.remove_prefix(input.size() - stream_.avail_in);
    output = output.last(stream_.avail_out);
    return status == Z_STREAM_END;
  }

 private:
  z_stream stream_{};
};

class Bunzipper : public Decoder {
 public:
  Bunzipper() {
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) {
      throw std::bad_alloc();
    }
  }
  ~Bunzipper() override { BZ2_bzDecompressEnd(&stream_); }

  bool step(std::string_view& input, std::span<char>& output) override {
    stream_.next_in = const_cast<char*>(input.data());
    stream_.avail_in = input.size();
    stream_.next_out = output.data();
    stream_.avail_out = output.size();
    const int status = BZ2_bzDecompress(&stream_);
    if (status != BZ_OK && status != BZ_STREAM_END) {
      throw damaged();
    }
    input.remove_prefix(input.size() - stream_.avail_in);
    output = output.last(stream_.avail_out);
    return status == BZ_STREAM_END;
  }

 private:
  bz_stream stream_{};
};

std::unique_ptr<Decoder> new_decoder(Compression compression) {
  switch (compression) {
    case Compression::deflate: return std::make_unique<Inflater>();
    case Compression::bzip2: return std::make_unique<Bunzipper>();
    default: return nullptr;
  }
}

}  // namespace

Source::Source(std::shared_ptr<const File> file, int64_t start, Compression compression)
    : file_(std::move(file)),
      position_(start),
      compression_(compression),
      decoder_(new_decoder(compression)) {}

Source::~Source() = default;

void Source::require_pixels(const vx_image_info& info) const {
  const int64_t held = std::max<int64_t>(file_->size() - position_, 0) + std::ssize(unread_);
  const long double promised = promised_bytes(info);
  // The decoder may hold some bytes that it has not used yet.
  constexpr long double in_decoder = 32;
  const int64_t ratio =
      compression_ == Compression::deflate ? best_deflate_ratio : best_bzip2_ratio;
  if (promised > (decoder_ ? (held + in_decoder) * ratio : held)) {
    throw cut_short(held, promised);
  }
}

int64_t Source::decode(char* data, int64_t bytes) {
  int64_t done = 0;
  while (done < bytes && !ended_) {
    if (unread_.empty()) {
      input_.resize(std::clamp<int64_t>(file_->size() - position_, 0, input_bytes));
      file_->read(position_, input_.data(), std::ssize(input_));
      position_ += std::ssize(input_);
      unread_ = input_;
    }
    const int64_t room = std::min(bytes - done, most_bytes_per_step);
    std::span<char> output(data + done, room);
    ended_ = decoder_->step(unread_, output);
    if (!ended_ && input_.empty() && std::ssize(output) == room) {
      throw vx::file_error("it is cut short: its compressed data ends early");
    }
    done += room - std::ssize(output);
  }
  return done;
}

void Source::read(char* data, int64_t bytes) {
  if (!decoder_) {
    file_->read(position_, data, bytes);
    position_ += bytes;
    return;
  }
  // Parallel compressors write one stream after another.
  for (int64_t done = decode(data, bytes); done < bytes;
       done += decode(data + done, bytes - done)) {
    decoder_ = new_decoder(compression_);
    ended_ = false;
  }
}

void Source::skip(int64_t bytes) {
  if (!decoder_) {
    position_ += std::clamp<int64_t>(file_->size() - position_, 0, bytes);
    return;
  }
  std::string ignored;
  for (; bytes > 0; bytes -= input_bytes) {
    ignored.resize(std::min(bytes, input_bytes));
    read(ignored.data(), std::ssize(ignored));
  }
}

void Source::finish() {
  for (std::string rest(input_bytes, '\0'); decoder_ && !ended_;) {
    decode(rest.data(), input_bytes);
  }
}

std::shared_ptr<const File> open_data_file(const std::filesystem::path& path) {
  try {
    // Without O_NONBLOCK, a header that names a pipe would wait for ever.
    return std::make_shared<File>(path, O_RDONLY | O_NONBLOCK);
  } catch (const vx::Error& error) {
    throw vx::file_error("its data file " + path.string() + ": " + error.what());
  }
}

}  // namespace storage
