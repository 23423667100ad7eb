// The dialect's prelude for GLSL, without its mathematics. docs/dialect.md explains each name.

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_KHR_memory_scope_semantics : require

// Pastes after its arguments have been expanded.
#define VX_PASTE(a, b) VX_PASTE_TOKENS(a, b)
#define VX_PASTE_TOKENS(a, b) a##b

#define int64 int64_t
#define uint64 uint64_t

#define VX_VECTOR(type) VX_PASTE(vx_vector_, type)
#define vx_vector_int ivec4
#define vx_vector_uint uvec4
#define vx_vector_int64_t i64vec4
#define vx_vector_uint64_t u64vec4
#define vx_vector_float vec4
#define vx_vector_double dvec4

#define VX_FUNCTION
#define VX_KERNEL void vx_main()
#define VX_CONTEXT
#define VX_PASS
#define VX_UNROLL [[unroll]]
// The backend marks all arithmetic as exact, in the SPIR-V.
#define VX_EXACT
#define VX_CAST(type, value) type(value)
#define VX_STRUCT(name) struct name
#define VX_BARRIER() barrier()

#define VX_GLOBAL_X (VX_GROUP_X * VX_GROUP_SIZE_X + VX_LOCAL_X)
#define VX_GLOBAL_Y (VX_GROUP_Y * VX_GROUP_SIZE_Y + VX_LOCAL_Y)
#define VX_GLOBAL_Z (VX_GROUP_Z * VX_GROUP_SIZE_Z + VX_LOCAL_Z)
#define VX_LOCAL_X int(gl_LocalInvocationID.x)
#define VX_LOCAL_Y int(gl_LocalInvocationID.y)
#define VX_LOCAL_Z int(gl_LocalInvocationID.z)
#define VX_GROUP_X (int(gl_WorkGroupID.x) + vx_first_group.x)
#define VX_GROUP_Y (int(gl_WorkGroupID.y) + vx_first_group.y)
#define VX_GROUP_Z (int(gl_WorkGroupID.z) + vx_first_group.z)

// How elements of each width are stored. Four narrow ones travel as one or two words, and the
// signedness of the register type decides how they widen.
#define VX_FIELD(Register, word, first, bits) bitfieldExtract(Register(word), first, bits)
#define VX_WIDEN_BYTES(Register, stored) VX_FIELD(Register, uint(stored), 0, 8)
#define VX_WIDEN_SHORTS(Register, stored) VX_FIELD(Register, uint(stored), 0, 16)
#define VX_WIDEN_WHOLE(Register, stored) (stored)
#define VX_NARROW_BYTES(value) uint8_t(uint(value))
#define VX_NARROW_SHORTS(value) uint16_t(uint(value))
#define VX_NARROW_WHOLE(value) (value)
#define VX_UNPACK_BYTES(Register, word)                                              \
  VX_VECTOR(Register)(VX_FIELD(Register, word, 0, 8), VX_FIELD(Register, word, 8, 8), \
                      VX_FIELD(Register, word, 16, 8), VX_FIELD(Register, word, 24, 8))
#define VX_UNPACK_SHORTS(Register, words)                                                      \
  VX_VECTOR(Register)(VX_FIELD(Register, words.x, 0, 16), VX_FIELD(Register, words.x, 16, 16), \
                      VX_FIELD(Register, words.y, 0, 16), VX_FIELD(Register, words.y, 16, 16))
#define VX_UNPACK_WHOLE(Register, values) (values)
#define VX_PACK_BYTES(values) vx_pack_bytes(uvec4(values))
#define VX_PACK_SHORTS(values) vx_pack_shorts(uvec4(values))
#define VX_PACK_WHOLE(values) (values)

uint vx_pack_bytes(uvec4 four) {
  return (four.x & 0xffu) | (four.y & 0xffu) << 8 | (four.z & 0xffu) << 16 | four.w << 24;
}

uvec2 vx_pack_shorts(uvec4 four) {
  return uvec2((four.x & 0xffffu) | four.y << 16, (four.z & 0xffffu) | four.w << 16);
}

// A subscript would be multiplied in 32 bits, so each element is reached by its own address.
#define VX_ADDRESS(name, index, bytes) (vx_slot_##name + uint64(uint(index)) * uint64(bytes))
#define VX_IS_ALIGNED(name, index, bytes) \
  (((uint(vx_slot_##name) / uint(bytes) + index) & 3u) == 0u)

// Narrow elements stay packed until the two paths have joined, so that nothing waits for a load
// inside a branch.
#define VX_DEFINE_READS(name, access, Register, width, Stored, Packed, bytes)                      \
  layout(buffer_reference, buffer_reference_align = bytes) access buffer vx_one_##name {           \
    Stored vx_data;                                                                                \
  };                                                                                               \
  layout(buffer_reference, buffer_reference_align = 4 * bytes) access buffer vx_four_##name {      \
    Packed vx_data;                                                                                \
  };                                                                                               \
  Register vx_read_##name(uint vx_at) {                                                            \
    return VX_WIDEN_##width(Register, vx_one_##name(VX_ADDRESS(name, vx_at, bytes)).vx_data);      \
  }                                                                                                \
  VX_VECTOR(Register) vx_read4_##name(uint vx_at) {                                                \
    Packed vx_packed;                                                                              \
    if (VX_IS_ALIGNED(name, vx_at, bytes)) {                                                       \
      vx_packed = vx_four_##name(VX_ADDRESS(name, vx_at, bytes)).vx_data;                          \
    } else {                                                                                       \
      VX_VECTOR(Register) vx_values;                                                               \
      vx_values.x = vx_read_##name(vx_at);                                                         \
      vx_values.y = vx_read_##name(vx_at + 1u);                                                    \
      vx_values.z = vx_read_##name(vx_at + 2u);                                                    \
      vx_values.w = vx_read_##name(vx_at + 3u);                                                    \
      vx_packed = VX_PACK_##width(vx_values);                                                      \
    }                                                                                              \
    return VX_UNPACK_##width(Register, vx_packed);                                                 \
  }

#define VX_DEFINE_CONST_BUFFER(name, Register, width, Stored, Packed, bytes) \
  VX_DEFINE_READS(name, restrict readonly, Register, width, Stored, Packed, bytes)

#define VX_DEFINE_BUFFER(name, Register, width, Stored, Packed, bytes)                     \
  VX_DEFINE_READS(name, layout(std430), Register, width, Stored, Packed, bytes)            \
  void vx_write_##name(uint vx_at, Register vx_value) {                                    \
    vx_one_##name(VX_ADDRESS(name, vx_at, bytes)).vx_data = VX_NARROW_##width(vx_value);   \
  }                                                                                        \
  void vx_write4_##name(uint vx_at, VX_VECTOR(Register) vx_values) {                       \
    if (VX_IS_ALIGNED(name, vx_at, bytes)) {                                               \
      vx_four_##name(VX_ADDRESS(name, vx_at, bytes)).vx_data = VX_PACK_##width(vx_values); \
    } else {                                                                               \
      vx_write_##name(vx_at, vx_values.x);                                                 \
      vx_write_##name(vx_at + 1u, vx_values.y);                                            \
      vx_write_##name(vx_at + 2u, vx_values.z);                                            \
      vx_write_##name(vx_at + 3u, vx_values.w);                                            \
    }                                                                                      \
  }

#define VX_DEFINE_SHARED(name, Register, length)                                               \
  shared Register name[length];                                                                \
  VX_VECTOR(Register) vx_read4_##name(uint vx_at) {                                            \
    return VX_VECTOR(Register)(name[vx_at], name[vx_at + 1u], name[vx_at + 2u], name[vx_at + 3u]); \
  }                                                                                            \
  void vx_write4_##name(uint vx_at, VX_VECTOR(Register) vx_values) {                           \
    name[vx_at] = vx_values.x;                                                                 \
    name[vx_at + 1u] = vx_values.y;                                                            \
    name[vx_at + 2u] = vx_values.z;                                                            \
    name[vx_at + 3u] = vx_values.w;                                                            \
  }

#define VX_DEFINE_SHARED_VECTORS(name, Register, length)                         \
  shared VX_VECTOR(Register) name[length];                                       \
  VX_VECTOR(Register) vx_read4_##name(uint vx_at) { return name[vx_at >> 2]; }   \
  void vx_write4_##name(uint vx_at, VX_VECTOR(Register) vx_values) { name[vx_at >> 2] = vx_values; }

#define VX_READ(name, index) VX_PASTE(vx_read_, name)(uint(index))
#define VX_WRITE(name, index, value) VX_PASTE(vx_write_, name)(uint(index), value)
#define VX_READ4(name, index) VX_PASTE(vx_read4_, name)(uint(index))
#define VX_WRITE4(name, index, values) VX_PASTE(vx_write4_, name)(uint(index), values)

// An element of a buffer or a shared array, as something to assign to.
#define VX_CELL(name, index) VX_CELL_OF(name, index)
#define VX_CELL_OF(name, index) vx_cell_##name(index)

#define VX_SHARED_READ(name, index) VX_CELL(name, index)
#define VX_SHARED_WRITE(name, index, value) (VX_CELL(name, index) = (value))
#define VX_SHARED_READ4 VX_READ4
#define VX_SHARED_WRITE4 VX_WRITE4

#define VX_ATOMIC_LOAD(name, index) atomicLoad(VX_CELL(name, index), gl_ScopeDevice, 0, 0)
#define VX_ATOMIC_STORE(name, index, value) \
  atomicStore(VX_CELL(name, index), value, gl_ScopeDevice, 0, 0)
#define VX_ATOMIC_ADD(name, index, value) atomicAdd(VX_CELL(name, index), value)
#define VX_ATOMIC_MIN(name, index, value) atomicMin(VX_CELL(name, index), value)
#define VX_ATOMIC_MAX(name, index, value) atomicMax(VX_CELL(name, index), value)
#define VX_ATOMIC_OR(name, index, value) atomicOr(VX_CELL(name, index), value)
#define VX_ATOMIC_CAS(name, index, expected, value) \
  atomicCompSwap(VX_CELL(name, index), expected, value)

int vx_popcount(uint word) { return bitCount(word); }
int vx_lowest_bit(uint word) { return findLSB(word); }
int vx_highest_bit(uint word) { return findMSB(word); }
uint vx_float_bits(float value) { return floatBitsToUint(value); }
float vx_bits_float(uint bits) { return uintBitsToFloat(bits); }
#if VX_HAS_FLOAT64
uint64 vx_double_bits(double value) { return doubleBitsToUint64(value); }
double vx_bits_double(uint64 bits) { return uint64BitsToDouble(bits); }
#endif

#define vx_fma fma
#define vx_abs abs
#define vx_floor floor
#define vx_ceil ceil
float vx_round(float x) { return roundEven(x); }
#define vx_isnan isnan
#define vx_fast_divide(a, b) ((a) / (b))
#define vx_fast_sqrt sqrt
#define vx_fast_exp exp
#define vx_fast_log log
#define vx_fast_sin sin
#define vx_fast_cos cos
