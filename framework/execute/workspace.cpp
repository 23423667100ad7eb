#include "execute/workspace.hpp"

namespace voxloom::host {
namespace {

constexpr uint64_t largest_known_table = 32 << 10;

View callers_bytes(const void* data, const View& like) {
  return {borrowed_buffer(data, like.bytes(), nullptr), 0, like.type, like.region};
}

}  // namespace

uint32_t Workspace::allocate(uint64_t bytes) {
  if (bytes > lane().device().info().largest_allocation) {
    lane().device().note_failure(Kind::out_of_memory);
    fail(Kind::out_of_memory, "{} cannot allocate {} at once", lane().device().id(),
         size_text(vx::cast<int64_t>(bytes)));
  }
  const auto size = static_cast<int64_t>(bytes);
  scratch_[next_scratch_] = tile_.guards ? tile_.guards->scratch(size) : lane().allocate(size);
  return next_scratch_++;
}

const BufferPointer& Workspace::scratch(uint32_t scratch) const {
  const auto found = scratch_.find(scratch);
  if (found == scratch_.end()) {
    fail(Kind::plugin, "it used scratch memory that it does not hold");
  }
  return found->second;
}

const BufferPointer& Workspace::scratch_to_write(uint32_t handle) const {
  const BufferPointer& buffer = scratch(handle);
  buffer->contents.clear();
  return buffer;
}

void Workspace::upload(uint32_t handle, uint64_t offset, const void* data, uint64_t bytes) {
  const View view = scratch_bytes(handle, offset, bytes);
  if (bytes == 0) {
    return;
  }
  const bool is_table = view.bytes() == scratch_to_write(handle)->bytes &&
                        bytes <= largest_known_table && !view.on_host() && !tile_.guards;
  const std::string_view contents(static_cast<const char*>(data), is_table ? bytes : 0);
  if (BufferPointer same = is_table ? lane().holding(contents) : nullptr) {
    scratch_[handle] = std::move(same);
  } else {
    copy_part(callers_bytes(data, view), view, view.region, lane());
  }
  scratch_[handle]->contents = contents;
}

void Workspace::download(uint32_t handle, uint64_t offset, void* data, uint64_t bytes) const {
  if (const View view = scratch_bytes(handle, offset, bytes); bytes > 0) {
    copy_part(view, callers_bytes(data, view), view.region, lane());
  }
}

View Workspace::scratch_bytes(uint32_t handle, uint64_t offset, uint64_t bytes) const {
  const BufferPointer& buffer = scratch(handle);
  const auto size = static_cast<uint64_t>(buffer->bytes);
  if (offset > size || bytes > size - offset) {
    fail(Kind::plugin, "it copied past the end of its scratch memory");
  }
  return {buffer,
          static_cast<int64_t>(offset),
          VX_UINT8,
          {{}, {static_cast<int64_t>(bytes), 1, 1, 1, 1}}};
}

const BoundProgram& Workspace::load(uint32_t input) const {
  if (input >= tile_.loads.size() || tile_.loads[input].program.instructions.empty()) {
    fail(Kind::plugin, "it read its input {}, which is no image of this call", input);
  }
  return tile_.loads[input];
}

const BoundProgram& Workspace::store(uint32_t output) const {
  if (output >= tile_.targets.size()) {
    fail(Kind::plugin, "it wrote its output {}, which is no image of this call", output);
  }
  return tile_.stores[output];
}

NativeRows& Workspace::rows(bool output, uint32_t index, vx_type type) {
  if (!lane().device().native() || !vx::is_type(type)) {
    fail(Kind::plugin, "it asked for rows, which need a native device and a pixel type");
  }
  const BoundProgram& bound = output ? store(index) : load(index);
  const auto view = output ? std::optional(target(index)) : std::nullopt;
  return rows_.try_emplace({output, index, type}, bound, view, type, lane()).first->second;
}

void Workspace::flush() {
  for (auto& [key, rows] : rows_) {
    rows.flush();
  }
}

}  // namespace voxloom::host
