// Reading one file or folder through its format.
#include <sstream>

#include "image/info.hpp"
#include "io/readers.hpp"

namespace voxloom::host {
namespace {

class FileReader : public ImageReader {
 public:
  FileReader(const FileName& file, const vx_format& format, Services& services,
             const vx_shared_format* sharing)
      : format_(format), services_(services), header_{file.path()} {
    file.check_options(format, format.read_options, "reading");
    vx_reader* reader = nullptr;
    call([&](const vx_sink* sink) {
      return file.pass_to([&](const vx_file* abi) {
        return format.open(services.abi(), abi, &header_.info, &reader, sink);
      });
    });
    reader_ = {reader, format.close};
    header_.info.size = sizeof(header_.info);
    header_.reads_regions = (format.flags & VX_FORMAT_READS_REGIONS) != 0;
    if (const std::string fault = fault_in(header_.info); !fault.empty()) {
      fail(Kind::file, "cannot read {}: {}", header_.path.string(), fault);
    }
    if (sharing != nullptr) {
      sharing->reading_block(reader, header_.block.data());
    }
    if (format.list_companions != nullptr) {
      BytesSink paths;
      call([&](const vx_sink* sink) { return format.list_companions(reader, paths.abi(), sink); });
      std::istringstream stream(paths.take());
      for (std::string path; std::getline(stream, path, '\0');) {
        header_.companions.emplace_back(path);
      }
    }
  }

  [[nodiscard]] const Header& header() const override { return header_; }

  void read(const vx_region& region, std::byte* pixels) override {
    const std::lock_guard lock(mutex_);
    call([&](const vx_sink* sink) { return format_.read(reader_.get(), &region, pixels, sink); });
  }

 private:
  template <class Function>
  void call(const Function& function) {
    Sink sink(services_, header_.path.string());
    if (const vx_status status = function(sink.abi()); status != VX_OK) {
      const bool keeps_kind = status == VX_ERROR_OUT_OF_MEMORY || status == VX_ERROR_INVALID;
      fail(keeps_kind ? kind_of(status) : Kind::file, "cannot read {}", sink.message());
    }
  }

  const vx_format& format_;
  Services& services_;
  Header header_;
  std::mutex mutex_;
  std::shared_ptr<vx_reader> reader_;
};

}  // namespace

ReaderPointer open_file(const FileName& file, const vx_format& format, Services& services,
                        const vx_shared_format* sharing) {
  return std::make_shared<FileReader>(file, format, services, sharing);
}

}  // namespace voxloom::host
