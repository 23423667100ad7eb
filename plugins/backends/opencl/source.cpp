#include "source.hpp"

#include <voxloom/dialect/digest.hpp>

#include "prelude.cl.h"

namespace opencl {
namespace {

using vx::dialect::register_name;
using vx::dialect::Slot;

/// Raise it with each change to the text that this file writes or to the compiler's options.
constexpr const char* revision = "1";

/// What the slots add to each part of the text.
struct Parts {
  std::string block;
  std::string context;
  std::string macros;
  std::string shared_parameters;
  std::string shared_names;
  std::string entry_parameters;
  std::string entry_statements;

  void add_scalar(const Slot& slot) {
    const std::string member =
        vx::text("  ", register_name(slot.type), " vx_slot_", slot.name, ";\n");
    block += member;
    context += member;
    macros += vx::text("#define ", slot.name, " (vx_in->vx_slot_", slot.name, ")\n");
    entry_statements +=
        vx::text("  vx_all.vx_slot_", slot.name, " = VX_BLOCK.vx_slot_", slot.name, ";\n");
  }

  void add_buffer(const Slot& slot) {
    const bool is_const = slot.kind == VX_SLOT_CONST_BUFFER;
    const std::string& name = slot.name;
    const char* type = vx::type_name(slot.type);
    const std::string pointer =
        vx::text("__global ", is_const ? "const " : "", "vx_stored_", type, "*");
    block += vx::text("  ulong vx_offset_", name, ";\n");
    context += vx::text("  ", pointer, " vx_slot_", name, ";\n  uint vx_phase_", name, ";\n");
    macros += vx::text("#define vx_type_", name, " ", type, "\n#define vx_volatile_", name,
                       " ((volatile ", pointer, ")vx_in->vx_slot_", name, ")\n");
    entry_parameters += vx::text(", ", pointer, is_const ? " restrict" : "", " vx_base_", name);
    entry_statements +=
        vx::text("  vx_all.vx_slot_", name, " = vx_base_", name, " + VX_BLOCK.vx_offset_", name,
                 ";\n  vx_all.vx_phase_", name, " = (uint)VX_BLOCK.vx_offset_", name, ";\n");
  }

  /// Shared arrays are parameters, not macros, so their names survive a kernel's own macros.
  void add_shared(const Slot& slot) {
    const std::string& name = slot.name;
    const char* type = register_name(slot.type);
    macros += vx::text("#define vx_type_", name, " ", type, "\n#define vx_volatile_", name,
                       " ((volatile __local ", type, "*)", name, ")\n");
    shared_parameters += vx::text(" __local ", type, "* ", name, ",");
    shared_names += vx::text(" ", name, ",");
    entry_statements +=
        vx::text("  __local ", type, " ", name, "[", std::max(slot.length, 1U),
                 "] __attribute__((aligned(", 4 * vx::type_bytes(slot.type), ")));\n");
  }
};

}  // namespace

std::string prelude_digest() { return vx::dialect::digest({prelude_cl, revision}); }

std::string program_text(const vx_program_source& source, const vx::dialect::Arguments& arguments,
                         bool spills) {
  Parts parts;
  for (const Slot& slot : arguments.members()) {
    slot.is_buffer() ? parts.add_buffer(slot) : parts.add_scalar(slot);
  }
  for (const Slot& slot : arguments.shared()) {
    parts.add_shared(slot);
  }
  const uint32_t* size = source.group_size;
  return vx::text("#define VX_HAS_FLOAT64 ", (source.features & VX_FEATURE_FLOAT64) != 0 ? 1 : 0,
                  "\n", prelude_cl, source.library,
                  // The last member of each keeps it from being empty, and fixes the block's size.
                  "\ntypedef struct {\n", parts.block, "  ulong vx_end;\n} vx_block;\n",
                  "typedef struct {\n", parts.context, "  int vx_end;\n} vx_context;\n",
                  parts.macros, "#define VX_CONTEXT const vx_context* vx_in,",
                  parts.shared_parameters, "\n", "#define VX_PASS vx_in,", parts.shared_names, "\n",
                  source.text, "\n#define VX_BLOCK ", spills ? "(*vx_arguments)" : "vx_arguments",
                  "\n__kernel __attribute__((reqd_work_group_size(", size[0], ", ", size[1], ", ",
                  size[2], ")))\nvoid vx_entry(",
                  spills ? "__constant vx_block*" : "const vx_block", " vx_arguments",
                  parts.entry_parameters, ") {\n  vx_context vx_all;\n", parts.entry_statements,
                  "  const vx_context* vx_in = &vx_all;\n  vx_main(VX_PASS 0);\n}\n");
}

}  // namespace opencl
