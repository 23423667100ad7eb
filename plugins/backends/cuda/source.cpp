#include "source.hpp"

#include <voxloom/dialect/digest.hpp>

#include "prelude.cu.h"

namespace cuda {

/// Raise it with each change to the text that this file writes or to the compiler's options.
constexpr const char* revision = "1";

std::string prelude_digest() { return vx::dialect::digest({prelude_cu, revision}); }

std::string program_text(const vx_program_source& source) {
  using vx::dialect::register_name;
  const vx::dialect::Arguments arguments(source);
  std::string block;
  std::string names;
  for (const vx::dialect::Slot& slot : arguments.members()) {
    if (slot.is_buffer()) {
      block += vx::text(slot.kind == VX_SLOT_CONST_BUFFER ? "const " : "", "vx_stored_",
                        vx::type_name(slot.type), "* vx_slot_", slot.name, ";\n");
      names += vx::text("#define vx_data_", slot.name, " vx_in.vx_slot_", slot.name, "\n");
    } else {
      block += vx::text(register_name(slot.type), " vx_slot_", slot.name, ";\n");
      names += vx::text("#define ", slot.name, " (vx_in.vx_slot_", slot.name, ")\n");
    }
  }
  for (const vx::dialect::Slot& slot : arguments.shared()) {
    names += vx::text("__shared__ __align__(16) ", register_name(slot.type), " ", slot.name, "[",
                      std::max(slot.length, 1U), "];\n#define vx_data_", slot.name, " ", slot.name,
                      "\n");
  }
  const bool by_address = spills(arguments);
  // Within a namespace, a kernel's own names hide those that CUDA declares.
  return vx::text("#define VX_HAS_FLOAT64 ", (source.features & VX_FEATURE_FLOAT64) != 0 ? 1 : 0,
                  "\nnamespace vx_program {\n", prelude_cu, source.library, "\nstruct vx_block {\n",
                  block, "uint64 vx_end;\n};\n", names, source.text,
                  "\nextern \"C\" __global__ void __launch_bounds__(",
                  source.group_size[0] * source.group_size[1] * source.group_size[2],
                  ")\nvx_entry(const vx_block", by_address ? "* __restrict__" : "",
                  " vx_arguments, int vx_first_y, int vx_first_z) {\n  vx_main(",
                  by_address ? "*" : "", "vx_arguments, 0);\n}\n}\n");
}

}  // namespace cuda
