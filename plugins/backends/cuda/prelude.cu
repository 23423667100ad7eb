// The dialect's prelude for CUDA C++. docs/dialect.md says what each name means.

// Pastes after its arguments have been expanded.
#define VX_PASTE(a, b) VX_PASTE_TOKENS(a, b)
#define VX_PASTE_TOKENS(a, b) a##b

typedef unsigned int uint;
typedef long long int64;
typedef unsigned long long uint64;

template <class T>
struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) vx_vector {
  T x, y, z, w;
};

#define VX_VECTOR(type) vx_vector<type>
#define VX_FUNCTION static __device__ __forceinline__
#define VX_CONTEXT const vx_block &vx_in,
#define VX_PASS vx_in,
#define VX_KERNEL VX_FUNCTION void vx_main(VX_CONTEXT int)
#define VX_UNROLL _Pragma("unroll")
#define VX_EXACT
#define VX_CAST(type, value) ((type)(value))
#define VX_STRUCT(name) struct name
#define VX_BARRIER() __syncthreads()

// Where a split grid's part starts. Ids need no context, so this names the entry point's parameter,
// which works because every function is inlined into it.
template <int axis>
VX_FUNCTION int vx_first_group() {
  int first;
  asm("ld.param.s32 %0, [vx_entry_param_%1];" : "=r"(first) : "n"(axis));
  return first;
}

#define VX_LOCAL_X ((int)threadIdx.x)
#define VX_LOCAL_Y ((int)threadIdx.y)
#define VX_LOCAL_Z ((int)threadIdx.z)
#define VX_GROUP_X ((int)blockIdx.x)
#define VX_GROUP_Y ((int)blockIdx.y + vx_first_group<1>())
#define VX_GROUP_Z ((int)blockIdx.z + vx_first_group<2>())
#define VX_GLOBAL_X (VX_GROUP_X * VX_GROUP_SIZE_X + VX_LOCAL_X)
#define VX_GLOBAL_Y (VX_GROUP_Y * VX_GROUP_SIZE_Y + VX_LOCAL_Y)
#define VX_GLOBAL_Z (VX_GROUP_Z * VX_GROUP_SIZE_Z + VX_LOCAL_Z)

template <class T>
struct vx_traits;

// `Packed` is what one access moves: four elements, or two of 64 bits.
#define VX_DEFINE_TYPE(name, Stored, ItsRegister, ItsPacked) \
  typedef Stored vx_stored_##name;                           \
  template <>                                                \
  struct vx_traits<Stored> {                                 \
    typedef ItsRegister Register;                            \
    typedef ItsPacked Packed;                                \
  };                                                         \
  template <>                                                \
  struct vx_traits<const Stored> : vx_traits<Stored> {};

VX_DEFINE_TYPE(uint8, unsigned char, uint, uint)
VX_DEFINE_TYPE(int8, signed char, int, uint)
VX_DEFINE_TYPE(uint16, unsigned short, uint, uint2)
VX_DEFINE_TYPE(int16, short, int, uint2)
VX_DEFINE_TYPE(uint32, uint, uint, uint4)
VX_DEFINE_TYPE(int32, int, int, uint4)
VX_DEFINE_TYPE(uint64, uint64, uint64, uint4)
VX_DEFINE_TYPE(int64, int64, int64, uint4)
VX_DEFINE_TYPE(float32, float, float, uint4)
VX_DEFINE_TYPE(float64, double, double, uint4)

template <class T>
using vx_register = typename vx_traits<T>::Register;

// What nothing writes goes through the read-only cache, and its loads may pass stores.
template <class T>
VX_FUNCTION T vx_fetch(const T* data) {
  return __ldg(data);
}
template <class T>
VX_FUNCTION T vx_fetch(T* data) {
  return *data;
}

template <class T>
union vx_quad {
  typedef typename vx_traits<T>::Packed Packed;
  static constexpr int parts = 4 * sizeof(T) / sizeof(Packed);
  Packed packed[parts];
  T elements[4];
};

template <class T>
VX_FUNCTION bool vx_is_aligned(const T* data) {
  return ((uint)(uint64)data & (sizeof(typename vx_traits<T>::Packed) - 1)) == 0;
}

// Narrow elements stay packed until the two paths have joined, so that nothing waits for a load
// inside a branch. `Source` is the packed type, const if the buffer is.
template <class Source, class T, class Pointer>
VX_FUNCTION vx_vector<vx_register<T>> vx_gather(Pointer data) {
  vx_quad<T> quad;
  if (vx_is_aligned(data)) {
    VX_UNROLL
    for (int part = 0; part < quad.parts; ++part) {
      quad.packed[part] = vx_fetch((Source*)data + part);
    }
  } else {
    VX_UNROLL
    for (int lane = 0; lane < 4; ++lane) {
      quad.elements[lane] = vx_fetch(data + lane);
    }
  }
  return {quad.elements[0], quad.elements[1], quad.elements[2], quad.elements[3]};
}

template <class T>
VX_FUNCTION vx_vector<vx_register<T>> vx_read4(const T* data) {
  return vx_gather<const typename vx_traits<T>::Packed, T>(data);
}
template <class T>
VX_FUNCTION vx_vector<vx_register<T>> vx_read4(T* data) {
  return vx_gather<typename vx_traits<T>::Packed, T>(data);
}

template <class T>
VX_FUNCTION void vx_write4(T* data, vx_vector<vx_register<T>> values) {
  const vx_vector<T> narrow = {(T)values.x, (T)values.y, (T)values.z, (T)values.w};
  if (vx_is_aligned(data)) {
    *(vx_vector<T>*)data = narrow;
  } else {
    data[0] = narrow.x;
    data[1] = narrow.y;
    data[2] = narrow.z;
    data[3] = narrow.w;
  }
}

template <class T>
VX_FUNCTION vx_register<T> vx_read(T* data) {
  return vx_fetch(data);
}
template <class T>
VX_FUNCTION vx_vector<T>& vx_shared4(T* data) {
  return *(vx_vector<T>*)data;
}
template <class T>
VX_FUNCTION volatile T& vx_cell(T* data) {
  return *data;
}
// Atomics are overloaded, so their operands must have the cell's own type.
template <class T>
VX_FUNCTION T vx_like(T*, vx_register<T> value) {
  return value;
}

#define VX_AT(name, index) (VX_PASTE(vx_data_, name) + (index))
#define VX_READ(name, index) vx_read(VX_AT(name, index))
#define VX_WRITE(name, index, value) (*VX_AT(name, index) = (value))
#define VX_READ4(name, index) vx_read4(VX_AT(name, index))
#define VX_WRITE4(name, index, values) vx_write4(VX_AT(name, index), values)

#define VX_SHARED_READ(name, index) (name[index])
#define VX_SHARED_WRITE(name, index, value) (name[index] = (value))
#define VX_SHARED_READ4(name, index) vx_shared4(name + (index))
#define VX_SHARED_WRITE4(name, index, values) (VX_SHARED_READ4(name, index) = (values))

#define VX_OPERAND(name, value) vx_like(VX_AT(name, 0), value)
#define VX_ATOMIC_LOAD(name, index) VX_OPERAND(name, vx_cell(VX_AT(name, index)))
#define VX_ATOMIC_STORE(name, index, value) (vx_cell(VX_AT(name, index)) = (value))
#define VX_ATOMIC_ADD(name, index, value) atomicAdd(VX_AT(name, index), VX_OPERAND(name, value))
#define VX_ATOMIC_MIN(name, index, value) atomicMin(VX_AT(name, index), VX_OPERAND(name, value))
#define VX_ATOMIC_MAX(name, index, value) atomicMax(VX_AT(name, index), VX_OPERAND(name, value))
#define VX_ATOMIC_OR(name, index, value) atomicOr(VX_AT(name, index), VX_OPERAND(name, value))
#define VX_ATOMIC_CAS(name, index, expected, value) \
  atomicCAS(VX_AT(name, index), VX_OPERAND(name, expected), VX_OPERAND(name, value))

VX_FUNCTION int vx_popcount(uint word) { return __popc(word); }
VX_FUNCTION int vx_highest_bit(uint word) { return 31 - __clz((int)word); }
VX_FUNCTION int vx_lowest_bit(uint word) { return __ffs((int)word) - 1; }
#define vx_float_bits __float_as_uint
#define vx_bits_float __uint_as_float
#define vx_double_bits(value) ((uint64)__double_as_longlong(value))
#define vx_bits_double(bits) __longlong_as_double((int64)(bits))

#define vx_fma fma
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
#define vx_fast_divide __fdividef
#define vx_fast_exp __expf
#define vx_fast_log __logf
#define vx_fast_sin __sinf
#define vx_fast_cos __cosf

VX_FUNCTION float vx_fast_sqrt(float value) {
  asm("sqrt.approx.f32 %0, %0;" : "+f"(value));
  return value;
}
