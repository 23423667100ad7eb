// For backends: a program's slots, and their values as one block of bytes.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include <voxloom/abi/device.h>
#include <voxloom/abi/program.h>
#include <voxloom/sdk/abi_struct.hpp>
#include <voxloom/sdk/types.hpp>

namespace vx::dialect {

/// The dialect's name for the type in which a kernel holds a stored value.
constexpr const char* register_name(vx_type type) {
  constexpr std::array<const char*, 11> names = {
      "void", "uint", "int", "uint", "int", "uint", "int", "uint64", "int64", "float", "double"};
  return names[is_type(type) ? type : 0];
}

struct Slot {
  size_t index;  ///< Into a launch's values.
  uint32_t kind;
  std::string name;
  vx_type type;
  uint32_t length;

  [[nodiscard]] bool is_buffer() const {
    return kind == VX_SLOT_CONST_BUFFER || kind == VX_SLOT_BUFFER;
  }
  /// What it takes of the block.
  [[nodiscard]] uint32_t bytes() const { return is_buffer() || type_bytes(type) == 8 ? 8 : 4; }
};

/// The block has a 64-bit word for each buffer and the value of each scalar. Wide members come
/// first, so no language's layout rules put padding between them.
class Arguments {
 public:
  explicit Arguments(const vx_program_source& source) {
    size_t index = 0;
    for (const vx_slot* foreign : entries(source.slots)) {
      const vx_slot slot = widened(foreign);
      auto& list = slot.kind == VX_SLOT_SHARED ? shared_ : members_;
      list.push_back({index++, slot.kind, slot.name, slot.type, slot.length});
    }
    std::ranges::sort(members_, {},
                      [](const Slot& slot) { return std::pair(slot.bytes() != 8, slot.index); });
    for (const Slot& slot : members_) {
      bytes_ += slot.bytes();
    }
    bytes_ = std::max(8U, (bytes_ + 7) / 8 * 8);
  }

  /// Buffers and scalars, in the block's order.
  [[nodiscard]] const std::vector<Slot>& members() const { return members_; }
  [[nodiscard]] const std::vector<Slot>& shared() const { return shared_; }
  /// A multiple of 8, and never zero.
  [[nodiscard]] uint32_t bytes() const { return bytes_; }

  /// Fills a block. `buffer_word(slot, value)` is called for each buffer, in the block's order.
  template <class BufferWord>
  void pack(const vx_slot_value* const* values, std::byte* block,
            const BufferWord& buffer_word) const {
    const auto put = [&block](auto number) {
      std::memcpy(block, &number, sizeof(number));
      block += sizeof(number);
    };
    for (const Slot& slot : members_) {
      const vx_slot_value value = widened(values[slot.index]);
      if (slot.is_buffer()) {
        put(uint64_t{buffer_word(slot, value)});
      } else if (slot.type == VX_FLOAT32) {
        put(static_cast<float>(value.scalar.as.f));
      } else if (slot.bytes() == 8) {
        put(value.scalar.as);
      } else {
        put(static_cast<uint32_t>(value.scalar.as.u));
      }
    }
  }

 private:
  std::vector<Slot> members_;
  std::vector<Slot> shared_;
  uint32_t bytes_ = 0;
};

}  // namespace vx::dialect
