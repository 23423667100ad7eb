// The discrete Fourier transform of any size, with NumPy's sign and order. Neither direction
// scales.
#pragma once

#include "field.hpp"

namespace fourier {

void transform(const vx::Call& call, Field& field);
/// The part of `shape` that `transform_padded` must be given. It holds the box `filled`.
Shape held_shape(const vx::Call& call, const Shape& filled, const Shape& shape);
/// Of an array of `shape` that is zero outside the box `filled` at its start.
void transform_padded(const vx::Call& call, Field& field, const Shape& filled, const Shape& shape);
void transform_back(const vx::Call& call, Field& field);

/// A line of exp(-2 pi i k / length).
Field roots_of_unity(const vx::Call& call, int64_t length);

/// The least length from `length` up whose prime factors are 2, 3 and 5.
int64_t fast_length(int64_t length);

/// What a transform takes besides its field.
int64_t transform_bytes(const Shape& shape, vx_type type, const vx_device_info& device);

/// The first `lines` along one axis, on a native device. The radices multiply to its length, and
/// are 2, 4 or odd primes up to 13.
void transform_on_host(const vx::Call& call, const Field& field, int axis, int64_t lines,
                       std::span<const int> radices, const Field& roots);
/// A thread's lines side by side: a cache line's worth, unless they are too long to stay in the
/// cache.
inline int64_t batch_bytes(int64_t length) { return length <= 8192 ? 64 : 32; }
/// What that takes on all threads.
int64_t host_bytes(const Shape& shape, int axis, vx_type type, int64_t threads);

}  // namespace fourier
