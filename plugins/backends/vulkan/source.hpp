// A program's whole text in GLSL, and how its entry point takes arguments.
#pragma once

#include <voxloom/dialect/arguments.hpp>
#include <voxloom/dialect/grid.hpp>

namespace vulkan {

/// The first push constants of every launch. The block of arguments follows if it fits; a buffer's
/// word in it is the address of its element 0.
struct LaunchHeader {
  vx::dialect::Groups first_group;
  /// Two, from where no compiler can see it.
  uint32_t guard_turns;
  uint64_t guard_address;
  uint32_t guard_code;
  uint32_t padding;
};

inline constexpr uint32_t most_push_bytes = 256;
/// What every device allows a uniform buffer.
inline constexpr uint32_t most_argument_bytes = 16384;

struct SourceOptions {
  /// The arguments are in a uniform buffer.
  bool spills;
  bool is_lavapipe;
};

std::string program_text(const vx_program_source& source, const vx::dialect::Arguments& arguments,
                         const SourceOptions& options);

/// Changes whenever the same source would give other SPIR-V from the same compiler.
std::string prelude_digest();

}  // namespace vulkan
