// Writing OME-Zarr by regions, from one writer or from several that share a path.
#pragma once

#include <map>
#include <mutex>

#include "plan.hpp"

namespace zarr {

/// A chunk that a region covers only in part waits in a part file, as boxes with their pixels. Each
/// writer has its own file in the chunk's folder, so writers share no file and need no lock. A
/// writer finishes a chunk once it has seen all of it, and the first pass joins the parts that are
/// left.
class Writer {
 public:
  static void check(const vx::File& file, const vx_image_info& info, const vx_sink* warnings);
  /// There is a pass for each level, whose parts are its chunks, and a last one for the metadata.
  static int64_t count_parts(const Plan& plan, uint32_t pass);

  Writer(const vx_host* host, const vx::File& file, const vx_image_info& info);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer();

  void write(const vx_region& region, const void* pixels);
  /// Every region must be written, and every earlier pass finished.
  void finish(uint32_t pass, int64_t first, int64_t count);
  /// Finishes all passes.
  void commit();

 private:
  [[nodiscard]] const Array& finest() const { return plan_.levels[0].array; }
  [[nodiscard]] std::string part_name(const PerAxis& cell) const;
  void write_part(const PerAxis& cell, const Source& source);
  void store(const Array& array, const PerAxis& cell, std::string_view chunk) const;
  void join_parts(const PerAxis& cell) const;
  void halve(const Level& finer, const Level& level, const PerAxis& cell) const;
  void finish_chunks(size_t level, int64_t first, int64_t count) const;

  const vx_host* host_;
  Plan plan_;
  /// All that is not a part of the finished image.
  std::filesystem::path parts_;
  /// For its drafts. Empty if the image was finished before: a writer that only repeats another's
  /// work then leaves no trace.
  std::filesystem::path own_folder_;
  std::mutex mutex_;
  /// The voxels that each of this writer's part files holds.
  std::map<PerAxis, int64_t> waiting_;
};

}  // namespace zarr
