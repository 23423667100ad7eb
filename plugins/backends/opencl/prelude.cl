// The dialect's prelude for OpenCL C 1.2. docs/dialect.md says what each name means.

#pragma OPENCL FP_CONTRACT OFF
#if VX_HAS_FLOAT64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Pastes after its arguments have been expanded.
#define VX_PASTE(a, b) VX_PASTE_TOKENS(a, b)
#define VX_PASTE_TOKENS(a, b) a##b

typedef long int64;
typedef ulong uint64;

#define VX_VECTOR(type) VX_PASTE(vx_vector_, type)
#define vx_vector_int int4
#define vx_vector_uint uint4
#define vx_vector_int64 long4
#define vx_vector_uint64 ulong4
#define vx_vector_float float4
#define vx_vector_double double4

// Only once all is inlined does the context dissolve into registers.
#define VX_FUNCTION static inline __attribute__((always_inline))
#define VX_KERNEL VX_FUNCTION void vx_main(VX_CONTEXT int vx_unused)
#define VX_UNROLL _Pragma("unroll")
#define VX_EXACT
#define VX_CAST(type, value) ((type)(value))
#define VX_STRUCT(name)     \
  typedef struct name name; \
  struct name
#define VX_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)

#define VX_GLOBAL_X (VX_GROUP_X * VX_GROUP_SIZE_X + VX_LOCAL_X)
#define VX_GLOBAL_Y ((int)get_global_id(1))
#define VX_GLOBAL_Z ((int)get_global_id(2))
#define VX_LOCAL_X ((int)get_local_id(0))
#define VX_LOCAL_Y ((int)get_local_id(1))
#define VX_LOCAL_Z ((int)get_local_id(2))
// A grid is split along y and z with global offsets, which group ids leave out.
#define VX_GROUP_X ((int)get_group_id(0))
#define VX_GROUP_Y ((int)((uint)get_global_id(1) / VX_GROUP_SIZE_Y))
#define VX_GROUP_Z ((int)((uint)get_global_id(2) / VX_GROUP_SIZE_Z))

// `phase` is the element's distance from the start of its allocation. Taking it from the address
// would hide from the compiler that a buffer is only read. Narrow elements stay packed until the
// two paths have joined, so that nothing waits for a load inside a branch.
#define VX_DEFINE_ACCESS(type, Stored, Register, Packed)                                         \
  typedef Stored vx_stored_##type;                                                               \
  VX_FUNCTION Register vx_read_##type(__global const Stored* data) { return *data; }             \
  VX_FUNCTION Register##4 vx_read4_##type(__global const Stored* data, uint phase) {             \
    Packed packed;                                                                               \
    if ((phase & 3u) == 0u) {                                                                    \
      packed = *(__global const Packed*)data;                                                    \
    } else {                                                                                     \
      packed = as_##Packed((Stored##4)(data[0], data[1], data[2], data[3]));                     \
    }                                                                                            \
    return convert_##Register##4(as_##Stored##4(packed));                                        \
  }                                                                                              \
  VX_FUNCTION void vx_write4_##type(__global Stored* data, uint phase, Register##4 values) {     \
    if ((phase & 3u) == 0u) {                                                                    \
      *(__global Packed*)data = as_##Packed(convert_##Stored##4(values));                        \
    } else {                                                                                     \
      data[0] = (Stored)values.x;                                                                \
      data[1] = (Stored)values.y;                                                                \
      data[2] = (Stored)values.z;                                                                \
      data[3] = (Stored)values.w;                                                                \
    }                                                                                            \
  }

VX_DEFINE_ACCESS(uint8, uchar, uint, uint)
VX_DEFINE_ACCESS(int8, char, int, uint)
VX_DEFINE_ACCESS(uint16, ushort, uint, uint2)
VX_DEFINE_ACCESS(int16, short, int, uint2)
VX_DEFINE_ACCESS(uint32, uint, uint, uint4)
VX_DEFINE_ACCESS(int32, int, int, int4)
VX_DEFINE_ACCESS(uint64, ulong, ulong, ulong4)
VX_DEFINE_ACCESS(int64, long, long, long4)
VX_DEFINE_ACCESS(float32, float, float, float4)
#if VX_HAS_FLOAT64
VX_DEFINE_ACCESS(float64, double, double, double4)
#endif

#define VX_TYPE_OF(name) VX_PASTE(vx_type_, name)
#define VX_ADDRESS(name, index) (vx_in->VX_PASTE(vx_slot_, name) + (index))
#define VX_PHASE(name, index) (vx_in->VX_PASTE(vx_phase_, name) + (uint)(index))

#define VX_READ(name, index) VX_PASTE(vx_read_, VX_TYPE_OF(name))(VX_ADDRESS(name, index))
#define VX_WRITE(name, index, value) (*VX_ADDRESS(name, index) = (value))
#define VX_READ4(name, index) \
  VX_PASTE(vx_read4_, VX_TYPE_OF(name))(VX_ADDRESS(name, index), VX_PHASE(name, index))
#define VX_WRITE4(name, index, values) \
  VX_PASTE(vx_write4_, VX_TYPE_OF(name))(VX_ADDRESS(name, index), VX_PHASE(name, index), values)

#define VX_SHARED_READ(name, index) (name[index])
#define VX_SHARED_WRITE(name, index, value) (name[index] = (value))
#define VX_SHARED_READ4(name, index) (*(__local VX_VECTOR(VX_TYPE_OF(name))*)(name + (index)))
#define VX_SHARED_WRITE4(name, index, values) (VX_SHARED_READ4(name, index) = (values))

#define VX_CELL(name, index) (VX_PASTE(vx_volatile_, name) + (index))
// OpenCL 1.2 has no atomic load or store. Volatile words serve, but a race detector objects.
#ifdef VX_STRICT_ATOMICS
#define VX_ATOMIC_LOAD(name, index) atomic_or(VX_CELL(name, index), 0)
#define VX_ATOMIC_STORE(name, index, value) atomic_xchg(VX_CELL(name, index), value)
#else
#define VX_ATOMIC_LOAD(name, index) (*VX_CELL(name, index))
#define VX_ATOMIC_STORE(name, index, value) (*VX_CELL(name, index) = (value))
#endif
#define VX_ATOMIC_ADD(name, index, value) atomic_add(VX_CELL(name, index), value)
#define VX_ATOMIC_MIN(name, index, value) atomic_min(VX_CELL(name, index), value)
#define VX_ATOMIC_MAX(name, index, value) atomic_max(VX_CELL(name, index), value)
#define VX_ATOMIC_OR(name, index, value) atomic_or(VX_CELL(name, index), value)
#define VX_ATOMIC_CAS(name, index, expected, value) \
  atomic_cmpxchg(VX_CELL(name, index), expected, value)

VX_FUNCTION int vx_popcount(uint word) { return (int)popcount(word); }
VX_FUNCTION int vx_highest_bit(uint word) { return 31 - (int)clz(word); }
VX_FUNCTION int vx_lowest_bit(uint word) { return vx_highest_bit(word & (0u - word)); }
#define vx_float_bits(value) as_uint((float)(value))
#define vx_bits_float(bits) as_float((uint)(bits))
#define vx_double_bits(value) as_ulong((double)(value))
#define vx_bits_double(bits) as_double((ulong)(bits))

#if VX_HAS_FMA
#define vx_fma fma
#else
#define vx_fma(a, b, c) ((a) * (b) + (c))
#endif
#define vx_divide(a, b) ((a) / (b))
#define vx_abs fabs
#define vx_sqrt sqrt
#define vx_floor floor
#define vx_ceil ceil
#define vx_round rint
#define vx_isnan isnan
#define vx_exp exp
#define vx_log log
#define vx_sin sin
#define vx_cos cos
#define vx_tan tan
#define vx_atan2 atan2
#define vx_pow pow
#define vx_fmod fmod
#define vx_fast_divide native_divide
#define vx_fast_sqrt native_sqrt
#define vx_fast_exp native_exp
#define vx_fast_log native_log
#define vx_fast_sin native_sin
#define vx_fast_cos native_cos
