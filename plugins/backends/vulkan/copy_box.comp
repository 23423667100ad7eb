#version 460
// Copies a box of bytes in units of 1, 2 or 4. A thread takes one unit of four rows.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x = 32, local_size_y = 4) in;

struct Side {
  uint64_t address;
  uint64_t row_stride;
  uint64_t slice_stride;
};

layout(push_constant) uniform Box {
  Side source;
  Side target;
  uvec3 first_group;
  uint unit;
  uint width;
  uint height;
};

layout(buffer_reference, buffer_reference_align = 1) buffer One { uint8_t bits; };
layout(buffer_reference, buffer_reference_align = 2) buffer Two { uint16_t bits; };
layout(buffer_reference, buffer_reference_align = 4) buffer Four { uint bits; };

uint64_t address_of(Side side, uvec3 place, uint row) {
  return side.address + place.z * side.slice_stride + row * side.row_stride + place.x * unit;
}

void main() {
  uvec3 place = first_group * gl_WorkGroupSize + gl_GlobalInvocationID;
  uint top = 4 * place.y;
  if (place.x >= width || top >= height) {
    return;
  }
  uvec4 units;
  for (uint turn = 0; turn < 4; ++turn) {
    uint64_t from = address_of(source, place, min(top + turn, height - 1));
    if (unit == 4) {
      units[turn] = Four(from).bits;
    } else if (unit == 2) {
      units[turn] = uint(Two(from).bits);
    } else {
      units[turn] = uint(One(from).bits);
    }
  }
  for (uint turn = 0; turn < 4; ++turn) {
    uint64_t to = address_of(target, place, top + turn);
    if (top + turn >= height) {
      return;
    }
    if (unit == 4) {
      Four(to).bits = units[turn];
    } else if (unit == 2) {
      Two(to).bits = uint16_t(units[turn]);
    } else {
      One(to).bits = uint8_t(units[turn]);
    }
  }
}
