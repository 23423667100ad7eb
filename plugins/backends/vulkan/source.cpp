#include "source.hpp"

#include <voxloom/dialect/digest.hpp>

#include "elementary.glsl.h"
#include "float32.glsl.h"
#include "float64.glsl.h"
#include "prelude.glsl.h"

namespace vulkan {
namespace {

using vx::dialect::register_name;
using vx::dialect::Slot;

/// Raise it with each change to the text that this file writes, or to compiler.cpp.
constexpr const char* revision = "1";

constexpr const char* header_members = R"(
  ivec3 vx_first_group;
  uint vx_guard_turns;
  uint64 vx_guard_address;
  uint vx_guard_code;
  uint vx_padding;
)";

constexpr const char* plain_entry = "\nvoid main() { vx_main(); }\n";

// See loop_guard.hpp.
constexpr const char* guarded_entry = R"(
layout(buffer_reference, buffer_reference_align = 4) buffer vx_guard { uint vx_data; };
void main() {
  vx_main();
  uint vx_turns = 0u;
  while (vx_turns < vx_guard_turns) {
    ++vx_turns;
  }
  if (vx_turns != vx_guard_turns) {
    vx_guard(vx_guard_address).vx_data = vx_guard_code;
  }
}
)";

std::string argument_blocks(const vx::dialect::Arguments& arguments, bool spills) {
  std::string members;
  for (const Slot& slot : arguments.members()) {
    members += vx::text("  ", slot.is_buffer() ? "uint64" : register_name(slot.type), " vx_slot_",
                        slot.name, ";\n");
  }
  const char* between = spills ? "};\nlayout(std140, binding = 0) uniform vx_arguments {\n" : "";
  return vx::text("layout(push_constant) uniform vx_launch {", header_members, between, members,
                  "};\n");
}

std::string buffer_declaration(const Slot& slot) {
  const int64_t bytes = vx::type_bytes(slot.type);
  const char* type = register_name(slot.type);
  const std::string storage = bytes == 1   ? "BYTES, uint8_t, uint"
                              : bytes == 2 ? "SHORTS, uint16_t, uvec2"
                                           : vx::text("WHOLE, ", type, ", VX_VECTOR(", type, ")");
  return vx::text(
      slot.kind == VX_SLOT_CONST_BUFFER ? "VX_DEFINE_CONST_BUFFER(" : "VX_DEFINE_BUFFER(",
      slot.name, ", ", type, ", ", storage, ", ", bytes, ")\n#define vx_cell_", slot.name,
      "(index) vx_one_", slot.name, "(VX_ADDRESS(", slot.name, ", index, ", bytes, ")).vx_data\n");
}

/// Whether the text names the array in VX_SHARED_READ4 or VX_SHARED_WRITE4.
bool is_used_as_vectors(std::string_view text, const std::string& name) {
  return text.find("VX_SHARED_READ4(" + name + ",") != std::string_view::npos ||
         text.find("VX_SHARED_WRITE4(" + name + ",") != std::string_view::npos;
}

/// GLSL cannot view one shared array as two types, so it holds vectors if it is ever used as such.
std::string shared_declaration(const Slot& slot, std::string_view text) {
  const bool as_vectors = is_used_as_vectors(text, slot.name);
  const uint32_t length = std::max(slot.length, 1U);
  return vx::text("#define vx_cell_", slot.name, "(index) ", slot.name,
                  as_vectors ? "[uint(index) >> 2][uint(index) & 3u]\n" : "[index]\n",
                  as_vectors ? "VX_DEFINE_SHARED_VECTORS(" : "VX_DEFINE_SHARED(", slot.name, ", ",
                  register_name(slot.type), ", ", as_vectors ? (length + 3) / 4 : length, ")\n");
}

}  // namespace

std::string prelude_digest() {
  return vx::dialect::digest({prelude_glsl, float32_glsl, float64_glsl, elementary_glsl, revision});
}

std::string program_text(const vx_program_source& source, const vx::dialect::Arguments& arguments,
                         const SourceOptions& options) {
  const bool has_float64 = (source.features & VX_FEATURE_FLOAT64) != 0;
  std::string text = vx::text("#version 460\n#define VX_HAS_FLOAT64 ", has_float64,
                              "\n#define VX_DIVIDES_EXACTLY ", options.is_lavapipe, "\n",
                              prelude_glsl, float32_glsl, elementary_glsl);
  if (has_float64) {
    text += vx::text(float64_glsl, elementary_glsl);
  }
  const uint32_t* size = source.group_size;
  text +=
      vx::text(source.library, "\nlayout(local_size_x = ", size[0], ", local_size_y = ", size[1],
               ", local_size_z = ", size[2], ") in;\n", argument_blocks(arguments, options.spills));
  std::string scalars;
  for (const Slot& slot : arguments.members()) {
    if (slot.is_buffer()) {
      text += buffer_declaration(slot);
    } else {
      scalars += vx::text("#define ", slot.name, " vx_slot_", slot.name, "\n");
    }
  }
  for (const Slot& slot : arguments.shared()) {
    text += shared_declaration(slot, source.text);
  }
  return text + scalars + source.text + (options.is_lavapipe ? guarded_entry : plain_entry);
}

}  // namespace vulkan
