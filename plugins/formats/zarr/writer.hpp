// Writing OME-Zarr by regions, from one writer or from several that share a path.
#pragma once

#include <map>
#include <mutex>

#include "plan.hpp"

namespace zarr {

/// A chunk that a region covers only in part waits in a part file, as boxes with their pixels. Each
/// writer has a folder of its own for those, so writers share no file and need no lock. A writer
/// finishes a chunk once it has seen all of it, and `commit` joins the parts that are left.
class Writer {
 public:
  static void check(const vx::File& file, const vx_image_info& info, const vx_sink* warnings);
  Writer(const vx_host* host, const vx::File& file, const vx_image_info& info);

  void write(const vx_region& region, const void* pixels);
  /// Every other writer of the path must have ended its last `write`.
  void commit();

 private:
  using Paths = std::vector<std::filesystem::path>;

  [[nodiscard]] const Array& finest() const { return plan_.levels[0].array; }
  [[nodiscard]] std::string part_name(const PerAxis& cell) const;
  [[nodiscard]] std::string signature() const;
  void write_part(const PerAxis& cell, const Source& source);
  void store(const Array& array, const PerAxis& cell, std::string_view chunk) const;
  void finish_chunks() const;
  void write_level(const Level& finer, const Level& level) const;

  const vx_host* host_;
  Plan plan_;
  std::filesystem::path own_folder_;
  std::mutex mutex_;
  /// The voxels that each of this writer's part files holds.
  std::map<PerAxis, int64_t> waiting_;
};

}  // namespace zarr
