// The dialect's prelude for plain C++ on one thread. The threads of a work-group with barriers take
// turns, each on a stack of its own.
#include <ucontext.h>

typedef unsigned int uint;
typedef long long int64;
typedef unsigned long long uint64;
typedef unsigned char vx_stored_1;  // By vx_type.
typedef signed char vx_stored_2;
typedef unsigned short vx_stored_3;
typedef short vx_stored_4;
typedef uint vx_stored_5;
typedef int vx_stored_6;
typedef uint64 vx_stored_7;
typedef int64 vx_stored_8;
typedef float vx_stored_9;
typedef double vx_stored_10;

// The value of a slot: a buffer's address, or a scalar as vx_scalar holds it.
union vx_value {
  void* address;
  int64 whole;
  double real;
};

static thread_local struct {
  const vx_value* values;
  int group[3];
  int local[3];
  ucontext_t scheduler;
  ucontext_t* running;
  bool waits;
} vx_now;

template <class T>
struct vx_vector {
  T x, y, z, w;
};
template <class T>
struct vx_wide {
  typedef T Type;
};
template <>
struct vx_wide<vx_stored_1> {
  typedef uint Type;
};
template <>
struct vx_wide<vx_stored_2> {
  typedef int Type;
};
template <>
struct vx_wide<vx_stored_3> {
  typedef uint Type;
};
template <>
struct vx_wide<vx_stored_4> {
  typedef int Type;
};
template <class T>
using vx_register = typename vx_wide<T>::Type;

#define VX_VECTOR(type) vx_vector<type>
#define VX_FUNCTION static inline
#define VX_CONTEXT
#define VX_PASS
#define VX_KERNEL static void vx_main()
#define VX_UNROLL
#define VX_EXACT
#define VX_CAST(type, value) ((type)(value))
#define VX_STRUCT(name) struct name
#define VX_BARRIER() (vx_now.waits = true, swapcontext(vx_now.running, &vx_now.scheduler))

#define VX_LOCAL_X vx_now.local[0]
#define VX_LOCAL_Y vx_now.local[1]
#define VX_LOCAL_Z vx_now.local[2]
#define VX_GROUP_X vx_now.group[0]
#define VX_GROUP_Y vx_now.group[1]
#define VX_GROUP_Z vx_now.group[2]
#define VX_GLOBAL_X (VX_GROUP_X * VX_GROUP_SIZE_X + VX_LOCAL_X)
#define VX_GLOBAL_Y (VX_GROUP_Y * VX_GROUP_SIZE_Y + VX_LOCAL_Y)
#define VX_GLOBAL_Z (VX_GROUP_Z * VX_GROUP_SIZE_Z + VX_LOCAL_Z)

template <class T>
vx_register<T> vx_read(T* data) {
  return *data;
}
template <class T>
vx_vector<vx_register<T>> vx_read4(T* data) {
  return {data[0], data[1], data[2], data[3]};
}
template <class T>
void vx_write4(T* data, vx_vector<vx_register<T>> values) {
  data[0] = values.x;
  data[1] = values.y;
  data[2] = values.z;
  data[3] = values.w;
}
template <class T>
T min(T a, T b) {
  return b < a ? b : a;
}
template <class T>
T max(T a, T b) {
  return a < b ? b : a;
}

// Nothing runs beside a thread, so every update is atomic.
#define VX_DEFINE_ATOMIC(name, result)                                 \
  template <class T>                                                   \
  T name(T* cell, vx_register<T> value, vx_register<T> expected = 0) { \
    const T old = *cell;                                               \
    *cell = result;                                                    \
    return old;                                                        \
  }
VX_DEFINE_ATOMIC(vx_add, old + value)
VX_DEFINE_ATOMIC(vx_lower, min(old, value))
VX_DEFINE_ATOMIC(vx_raise, max(old, value))
VX_DEFINE_ATOMIC(vx_or, old | value)
VX_DEFINE_ATOMIC(vx_exchange, old == expected ? value : old)

// Buffers and shared arrays are both pointers, under their own names with a prefix.
#define VX_PASTE(a, b) a##b
#define VX_AT(name, index) (VX_PASTE(vx_data_, name) + (index))
#define VX_READ(name, index) vx_read(VX_AT(name, index))
#define VX_WRITE(name, index, value) (*VX_AT(name, index) = (value))
#define VX_READ4(name, index) vx_read4(VX_AT(name, index))
#define VX_WRITE4(name, index, values) vx_write4(VX_AT(name, index), values)
#define VX_SHARED_READ VX_READ
#define VX_SHARED_WRITE VX_WRITE
#define VX_SHARED_READ4 VX_READ4
#define VX_SHARED_WRITE4 VX_WRITE4
#define VX_ATOMIC_LOAD VX_READ
#define VX_ATOMIC_STORE VX_WRITE
#define VX_ATOMIC_ADD(name, index, value) vx_add(VX_AT(name, index), value)
#define VX_ATOMIC_MIN(name, index, value) vx_lower(VX_AT(name, index), value)
#define VX_ATOMIC_MAX(name, index, value) vx_raise(VX_AT(name, index), value)
#define VX_ATOMIC_OR(name, index, value) vx_or(VX_AT(name, index), value)
#define VX_ATOMIC_CAS(name, index, expected, value) vx_exchange(VX_AT(name, index), value, expected)

#define VX_DEFINE_MATH(ours, theirs)          \
  template <class... More>                    \
  float ours(float a, More... more) {         \
    return __builtin_##theirs##f(a, more...); \
  }                                           \
  template <class... More>                    \
  double ours(double a, More... more) {       \
    return __builtin_##theirs(a, more...);    \
  }
VX_DEFINE_MATH(vx_abs, fabs)
VX_DEFINE_MATH(vx_sqrt, sqrt)
VX_DEFINE_MATH(vx_floor, floor)
VX_DEFINE_MATH(vx_ceil, ceil)
VX_DEFINE_MATH(vx_round, rint)
VX_DEFINE_MATH(vx_exp, exp)
VX_DEFINE_MATH(vx_log, log)
VX_DEFINE_MATH(vx_sin, sin)
VX_DEFINE_MATH(vx_cos, cos)
VX_DEFINE_MATH(vx_tan, tan)
VX_DEFINE_MATH(vx_atan2, atan2)
VX_DEFINE_MATH(vx_pow, pow)
VX_DEFINE_MATH(vx_fmod, fmod)
#define vx_fma(a, b, c) ((a) * (b) + (c))
#define vx_divide(a, b) ((a) / (b))
#define vx_isnan(value) (__builtin_isnan(value) != 0)
#define vx_fast_divide vx_divide
#define vx_fast_sqrt vx_sqrt
#define vx_fast_exp vx_exp
#define vx_fast_log vx_log
#define vx_fast_sin vx_sin
#define vx_fast_cos vx_cos
#define vx_popcount __builtin_popcount
#define vx_lowest_bit __builtin_ctz
#define vx_highest_bit(word) (31 - __builtin_clz(word))
#define vx_float_bits(value) __builtin_bit_cast(uint, (float)(value))
#define vx_bits_float(bits) __builtin_bit_cast(float, (uint)(bits))
#define vx_double_bits(value) __builtin_bit_cast(uint64, (double)(value))
#define vx_bits_double(bits) __builtin_bit_cast(double, (uint64)(bits))

static void vx_main();

// Runs each thread up to its next barrier, until all have ended.
static void vx_run_group(const int* size, ucontext_t* fibers, char* stacks, int stack_bytes) {
  const int threads = size[0] * size[1] * size[2];
  for (int thread = 0; fibers != nullptr && thread < threads; ++thread) {
    getcontext(&fibers[thread]);
    fibers[thread].uc_stack = {stacks + thread * stack_bytes, 0, (size_t)stack_bytes};
    fibers[thread].uc_link = &vx_now.scheduler;
    makecontext(&fibers[thread], vx_main, 0);
  }
  do {
    vx_now.waits = false;
    for (int thread = 0; thread < threads; ++thread) {
      VX_LOCAL_X = thread % size[0];
      VX_LOCAL_Y = thread / size[0] % size[1];
      VX_LOCAL_Z = thread / size[0] / size[1];
      if (fibers == nullptr) {
        vx_main();
      } else {
        swapcontext(&vx_now.scheduler, vx_now.running = &fibers[thread]);
      }
    }
  } while (vx_now.waits);
}

extern "C" void vx_entry(const vx_value* values, const uint* groups) {
  const int size[] = {VX_THREADS};
  const int threads = size[0] * size[1] * size[2];
  const int stack_bytes = 64 << 10;
  ucontext_t* fibers = VX_HAS_BARRIERS ? new ucontext_t[threads] : nullptr;
  char* stacks = VX_HAS_BARRIERS ? new char[threads * stack_bytes] : nullptr;
  vx_now.values = values;
  for (VX_GROUP_Z = 0; VX_GROUP_Z < groups[2]; ++VX_GROUP_Z) {
    for (VX_GROUP_Y = 0; VX_GROUP_Y < groups[1]; ++VX_GROUP_Y) {
      for (VX_GROUP_X = 0; VX_GROUP_X < groups[0]; ++VX_GROUP_X) {
        vx_run_group(size, fibers, stacks, stack_bytes);
      }
    }
  }
  delete[] fibers;
  delete[] stacks;
}
