#include "execute/kernel_writer.hpp"

#include <fmt/compile.h>

#include "expr/dialect.hpp"
#include "library.kernel.h"

namespace voxloom::host {

KernelWriter::KernelWriter(const std::string& name) : source_{name, library_kernel} {
  constexpr size_t usual_slots = 32;
  source_.slots.reserve(usual_slots);
  values_.reserve(usual_slots);
  source_.text =
      "#define VX_LOAD(image, index) vx_load_##image(VX_PASS index)\n"
      "#define VX_LOAD4(image, index) vx_load4_##image(VX_PASS index)\n"
      "#define VX_STORE(image, index, value) vx_store_##image(VX_PASS index, value)\n"
      "#define VX_STORE4(image, index, value) vx_store4_##image(VX_PASS index, value)\n";
}

void KernelWriter::note_type(vx_type type) {
  source_.features |= type == VX_FLOAT64 ? VX_FEATURE_FLOAT64 : 0U;
}

void KernelWriter::add_type(const std::string& name, vx_type type) {
  note_type(type);
  source_.text += fmt::format(FMT_COMPILE("#define {0} {1}\n#define {0}_BITS {2}\n#define "
                                          "{0}_IS_FLOAT {3:d}\n#define {0}_IS_SIGNED "
                                          "{4:d}\n"),
                              name, dialect_type(type), 8 * vx::type_bytes(type),
                              vx::is_float(type), vx::is_signed(type));
}

void KernelWriter::add_constant(const std::string& name, int32_t value) {
  source_.text += fmt::format(FMT_COMPILE("#define {} ({})\n"), name, value);
}

void KernelWriter::add_scalar(const std::string& name, const vx_scalar& value) {
  const vx_type type = register_type(value.type);
  note_type(type);
  source_.slots.push_back({VX_SLOT_SCALAR, name, type});
  values_.push_back({sizeof(vx_slot_value), nullptr, 0, vx::converted(value, type)});
}

void KernelWriter::add_buffer(const std::string& name, uint32_t kind, const View& view) {
  note_type(view.type);
  source_.slots.push_back({kind, name, view.type});
  vx_buffer* handle = view.buffer ? view.buffer->handle : nullptr;
  values_.push_back({sizeof(vx_slot_value), handle, static_cast<uint64_t>(view.offset), {}});
}

void KernelWriter::add_shared(const std::string& name, vx_type type, uint32_t length) {
  note_type(type);
  source_.slots.push_back({VX_SLOT_SHARED, name, register_type(type), length});
  values_.push_back(vx::sized<vx_slot_value>());
}

std::string KernelWriter::new_scalar(const std::string& image, const vx_scalar& value) {
  std::string name = fmt::format(FMT_COMPILE("vx_{}_{}"), image, values_.size());
  add_scalar(name, value);
  return name;
}

std::string KernelWriter::new_index(const std::string& image, int64_t value) {
  return new_scalar(image, vx::scalar(static_cast<int32_t>(value)));
}

std::string KernelWriter::neighbour_text(const std::string& image, const BoundProgram& bound,
                                         size_t operand) {
  const Operand& which = bound.program.operands[operand];
  const auto [sampler, is_new] = samplers_.try_emplace({which.value, which.border});
  if (is_new) {
    const View& view = bound.data[operand].view;
    const std::string buffer = fmt::format(FMT_COMPILE("vx_{}_{}"), image, values_.size());
    add_buffer(buffer, VX_SLOT_CONST_BUFFER, view);
    sampler->second = buffer + "_at";
    std::string body;
    std::array<std::string, 3> extent;
    for (int axis = VX_X; axis <= VX_Z; ++axis) {
      extent[axis] = new_index(image, view.region.extent[axis]);
      const std::string shift =
          new_index(image, bound.region.start[axis] - view.region.start[axis]);
      body += fmt::format(FMT_COMPILE("  vx_{0} = vx_border_index(vx_{0} + {1}, {2}, {3});\n"),
                          vx::axis_letters[axis], shift, extent[axis], which.border);
    }
    const char* type = dialect_type(which.type);
    if (which.border == VX_BORDER_CONSTANT) {
      body += fmt::format(
          FMT_COMPILE("  if (min(vx_x, min(vx_y, vx_z)) < 0) {{ return VX_CAST({}, 0); }}\n"),
          type);
    }
    source_.text +=
        fmt::format(FMT_COMPILE("VX_FUNCTION {} {}(VX_CONTEXT int vx_x, int vx_y, int vx_z) {{\n{}"
                                "  return VX_READ({}, (vx_z * {} + vx_y) * {} + vx_x);\n}}\n"),
                    type, sampler->second, body, buffer, extent[VX_Y], extent[VX_X]);
  }
  return fmt::format(FMT_COMPILE("{}(VX_PASS vx_x + {}, vx_y + {}, vx_z + {})"), sampler->second,
                     which.offset[VX_X], which.offset[VX_Y], which.offset[VX_Z]);
}

KernelWriter::Arguments KernelWriter::add_function(const std::string& image,
                                                   const BoundProgram& bound) {
  samplers_.clear();
  Arguments arguments;
  bool needs_position = false;
  const auto operand_text = [&](size_t index) -> std::string {
    const Operand& operand = bound.program.operands[index];
    const char* type = dialect_type(operand.type);
    if (operand.form == Operand::Form::scalar) {
      return new_scalar(image, bound.data[index].number);
    }
    if (operand.form != Operand::Form::result && !bound.is_flat(index)) {
      needs_position = true;
      return operand.form == Operand::Form::image
                 ? neighbour_text(image, bound, index)
                 : fmt::format(FMT_COMPILE("vx_{} + {}"), vx::axis_letters[operand.value],
                               new_index(image, bound.region.start[operand.value]));
    }
    const std::string name = fmt::format(FMT_COMPILE("vx_operand{}"), index);
    arguments.declared += fmt::format(FMT_COMPILE(", {} {}"), type, name);
    if (operand.form == Operand::Form::result) {
      arguments.one += ", vx_value";
      arguments.vectors.emplace_back("vx_value");
      return name;
    }
    const std::string buffer = fmt::format(FMT_COMPILE("vx_{}_{}"), image, values_.size());
    add_buffer(buffer, VX_SLOT_CONST_BUFFER, bound.data[index].view);
    arguments.one += fmt::format(FMT_COMPILE(", VX_READ({}, vx_index)"), buffer);
    arguments.four_loaded += fmt::format(
        FMT_COMPILE("  VX_VECTOR({}) {} = VX_READ4({}, vx_index);\n"), type, name, buffer);
    arguments.vectors.push_back(name);
    return name;
  };
  const auto constant_text = [&](const vx_scalar& value) { return new_scalar(image, value); };
  const std::string statements = dialect_statements(bound.program, {operand_text, constant_text});
  note_type(bound.program.uses(VX_FLOAT64) ? VX_FLOAT64 : VX_NO_TYPE);
  std::string position;
  if (needs_position) {
    const std::string width = new_index(image, bound.region.extent[VX_X]);
    position =
        fmt::format(FMT_COMPILE("  int vx_x = vx_index % {0};\n  int vx_y = vx_index / {0} % {1};\n"
                                "  int vx_z = vx_index / {0} / {1};\n"),
                    width, new_index(image, bound.region.extent[VX_Y]));
  }
  source_.text += fmt::format(
      FMT_COMPILE("VX_FUNCTION {} vx_compute_{}(VX_CONTEXT int vx_index{}) {{\n{}{}}}\n"),
      dialect_type(bound.program.type()), image, arguments.declared, position, statements);
  return arguments;
}

std::string KernelWriter::four_results(const std::string& image, vx_type type,
                                       const Arguments& arguments) {
  std::string text = fmt::format(FMT_COMPILE("{}  VX_VECTOR({}) vx_four;\n"), arguments.four_loaded,
                                 dialect_type(type));
  for (int lane = 0; lane < 4; ++lane) {
    const char field = "xyzw"[lane];
    text += fmt::format(FMT_COMPILE("  vx_four.{} = vx_compute_{}(VX_PASS vx_index + {}"), field,
                        image, lane);
    for (const std::string& vector : arguments.vectors) {
      text += fmt::format(FMT_COMPILE(", {}.{}"), vector, field);
    }
    text += ");\n";
  }
  return text;
}

void KernelWriter::add_input(const std::string& name, const BoundProgram& load) {
  const Arguments arguments = add_function(name, load);
  const vx_type type = load.program.type();
  source_.text += fmt::format(
      FMT_COMPILE("VX_FUNCTION {0} vx_load_{1}(VX_CONTEXT int vx_index) {{\n"
                  "  return vx_compute_{1}(VX_PASS vx_index{2});\n}}\n"
                  "VX_FUNCTION VX_VECTOR({0}) vx_load4_{1}(VX_CONTEXT int vx_index) {{\n"
                  "{3}  return vx_four;\n}}\n"),
      dialect_type(type), name, arguments.one, four_results(name, type, arguments));
}

void KernelWriter::add_output(const std::string& name, vx_type type, const BoundProgram& store,
                              const View& target) {
  const Arguments arguments = add_function(name, store);
  add_buffer("vx_target_" + name, VX_SLOT_BUFFER, target);
  source_.text += fmt::format(
      FMT_COMPILE(
          "VX_FUNCTION void vx_store_{1}(VX_CONTEXT int vx_index, {0} vx_value) {{\n"
          "  VX_WRITE(vx_target_{1}, vx_index, vx_compute_{1}(VX_PASS vx_index{2}));\n}}\n"
          "VX_FUNCTION void vx_store4_{1}(VX_CONTEXT int vx_index, VX_VECTOR({0}) vx_value) {{\n"
          "{3}  VX_WRITE4(vx_target_{1}, vx_index, vx_four);\n}}\n"),
      dialect_type(type), name, arguments.one, four_results(name, target.type, arguments));
}

void KernelWriter::launch(const char* kernel, const uint32_t* group_size, const uint32_t* groups,
                          Lane& lane) {
  Device& device = lane.device();
  if ((source_.features & ~device.info().features) != 0) {
    fail(Kind::unsupported, "the kernel {} works in float64, which {} lacks", source_.name,
         device.id());
  }
  std::copy_n(group_size, 3, source_.group_size.begin());
  source_.text = fmt::format(FMT_COMPILE("#define VX_GROUP_SIZE_X {}\n#define VX_GROUP_SIZE_Y "
                                         "{}\n#define VX_GROUP_SIZE_Z {}\n{}#line "
                                         "1\n{}"),
                             group_size[0], group_size[1], group_size[2], source_.text, kernel);
  lane.launch(device.programs().get(source_), values_, groups);
}

}  // namespace voxloom::host
