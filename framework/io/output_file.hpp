// An image or table on its way to a file.
#pragma once

#include "execute/execute.hpp"
#include "io/draft.hpp"
#include "io/file_name.hpp"

namespace voxloom::host {

/// Nothing is seen at its path before `publish`.
class OutputFile {
 public:
  /// Checks that the format can hold such a value, and touches no file. `owner` is its draft's.
  OutputFile(const std::filesystem::path& name, const Symbol& symbol, Registry& registry,
             Services& services, std::string owner = "");

  [[nodiscard]] bool writes_regions() const {
    return (format_.flags & VX_FORMAT_WRITES_REGIONS) != 0;
  }

  /// Made when it is first needed. Other processes may fill it in place of `write` and `complete`.
  Draft& draft();
  /// Any thread may call it.
  void write(const vx_region& region, const std::byte* pixels);
  /// Writes what is not written yet.
  void complete(const Outcome& outcome, Lane& host);
  /// Where `publish` will put the file and its companions.
  [[nodiscard]] Paths destinations() const { return draft_->destinations(); }
  /// Throws if one of the destinations is among `sources` or cannot be replaced. Only the format
  /// knows its companions' names, so this comes after `complete`.
  void check_destinations(const SourceFiles& sources) const;
  void publish() { Draft::publish({&*draft_}); }

 private:
  template <class Function>
  void call(const Function& function, Kind kind = Kind::file);
  void check_destination(const std::filesystem::path& path) const;
  void write_from(Store& store, Lane& host);

  FileName file_;
  Symbol symbol_;
  const vx_format& format_;
  Services& services_;
  std::string owner_;
  std::mutex mutex_;
  std::optional<Draft> draft_;
  std::shared_ptr<vx_writer> writer_;
};

/// `file` must outlive it.
StorePointer writing_store(OutputFile& file, vx_type type, DevicePointer host);

}  // namespace voxloom::host
