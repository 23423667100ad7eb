// The memory that one call of an operation can reach: its images and its scratch.
#pragma once

#include "execute/native_rows.hpp"
#include "execute/tile.hpp"

namespace voxloom::host {

/// Its functions throw when the operation names what the call does not have.
class Workspace {
 public:
  explicit Workspace(const Tile& tile) : tile_(tile) {}

  [[nodiscard]] Lane& lane() const { return tile_.lane; }

  [[nodiscard]] bool stop_requested() const { return tile_.stop.stop_requested(); }

  uint32_t allocate(uint64_t bytes);
  void release(uint32_t scratch) { scratch_.erase(scratch); }
  [[nodiscard]] const BufferPointer& scratch(uint32_t scratch) const;
  [[nodiscard]] const BufferPointer& scratch_to_write(uint32_t scratch) const;
  /// A small table that an idle buffer still holds is not sent again, since that stalls a GPU for
  /// as long as a short kernel runs.
  void upload(uint32_t scratch, uint64_t offset, const void* data, uint64_t bytes);
  void download(uint32_t scratch, uint64_t offset, void* data, uint64_t bytes) const;

  [[nodiscard]] const BoundProgram& load(uint32_t input) const;
  [[nodiscard]] const BoundProgram& store(uint32_t output) const;
  [[nodiscard]] const View& target(uint32_t output) const { return tile_.targets[output]; }

  /// On a native device.
  NativeRows& rows(bool output, uint32_t index, vx_type type);
  /// Completes the outputs of kernels that ran as host code.
  void flush();

 private:
  /// A part of a scratch buffer, as a row of bytes.
  [[nodiscard]] View scratch_bytes(uint32_t scratch, uint64_t offset, uint64_t bytes) const;

  const Tile& tile_;
  std::map<uint32_t, BufferPointer> scratch_;
  uint32_t next_scratch_ = 1;
  std::map<std::tuple<bool, uint32_t, vx_type>, NativeRows> rows_;
};

/// Runs a kernel on the workspace's device, as host code if that is native.
void launch_kernel(const vx_launch& launch, Workspace& workspace);

}  // namespace voxloom::host
