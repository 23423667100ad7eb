// An image or table on its way to a file.
#pragma once

#include "execute/execute.hpp"
#include "io/draft.hpp"

namespace voxloom::host {

/// Nothing is seen at its path before `publish`.
class OutputFile {
 public:
  /// Checks that the format can hold such a value, and touches no file.
  OutputFile(std::filesystem::path file, const Symbol& symbol, Registry& registry,
             Services& services);

  [[nodiscard]] bool writes_regions() const {
    return (format_.flags & VX_FORMAT_WRITES_REGIONS) != 0;
  }

  /// Any thread may call it.
  void write(const vx_region& region, const std::byte* pixels);
  /// Writes what is not written yet.
  void complete(const Outcome& outcome, Lane& host);
  void publish() { draft_->publish(); }

 private:
  template <class Function>
  void call(const Function& function, Kind kind = Kind::file);
  void write_from(Store& store, Lane& host);

  std::filesystem::path file_;
  Symbol symbol_;
  const vx_format& format_;
  Services& services_;
  std::mutex mutex_;
  std::optional<Draft> draft_;
  std::shared_ptr<vx_writer> writer_;
};

/// `file` must outlive it.
StorePointer writing_store(OutputFile& file, vx_type type, DevicePointer host);

}  // namespace voxloom::host
