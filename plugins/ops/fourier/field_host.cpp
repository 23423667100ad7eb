#include "field_host.hpp"

namespace fourier {
namespace {

template <class Real>
bool apply_mode(int mode, std::span<Real> values) {
  int is_flagged = 0;
  for (Real& value : mode == EMBED_VALUES ? std::span<Real>() : values) {
    const bool is_finite = std::abs(value) <= std::numeric_limits<Real>::max();
    const bool is_set = mode == EMBED_IS_NOT_ZERO ? value != 0 : !is_finite;
    is_flagged |= is_finite ? 0 : 1;
    value = mode == EMBED_FINITE ? (is_finite ? value : 0) : (is_set ? 1 : 0);
  }
  return mode == EMBED_FINITE && is_flagged != 0;
}

template <class Real>
bool embed_rows(const vx::Call& call, const Source& source, const Shape& shape, int mode,
                const Reals& target) {
  const auto reader = call.reader<Real>(source.input);
  const Shape volume = shape_of(call.input_region(source.input));
  const auto index_along = [&](int axis, int64_t place) -> int64_t {
    return place < source.size[axis]
               ? vx::border_index(source.start[axis] + source.step[axis] * place, volume[axis],
                                  source.border)
               : -1;
  };
  const int64_t width = std::min(source.size[VX_X], shape[VX_X]);
  // The columns from `left` to `right` lie within the volume.
  const int64_t left = std::clamp<int64_t>(-source.start[VX_X], 0, width);
  const int64_t right = std::clamp(volume[VX_X] - source.start[VX_X], left, width);
  const auto embed_row = [&](int64_t start, Real* row) {
    Real* inner = row + left;
    const Real* values = reader.read(start + source.start[VX_X] + left, right - left, inner);
    if (values != inner) {
      std::copy_n(values, right - left, inner);
    }
    for (const auto& [first, end] : {std::pair<int64_t, int64_t>(0, left), {right, width}}) {
      for (int64_t x = first; x < end; ++x) {
        const int64_t column = index_along(VX_X, x);
        row[x] = column < 0 ? 0 : *reader.read(start + column, 1, row + x);
      }
    }
    return apply_mode(mode, std::span(row, width));
  };
  std::atomic<bool> is_flagged = false;
  vx::parallel_ranges(
      call.host(), shape[VX_Y] * shape[VX_Z], vx::divide_up(1 << 16, shape[VX_X]),
      [&](int64_t first, int64_t last, int) {
        for (int64_t line = first; line < last; ++line) {
          Real* row = reinterpret_cast<Real*>(target.data()) + line * shape[VX_X];
          const int64_t y = index_along(VX_Y, line % shape[VX_Y]);
          const int64_t z = index_along(VX_Z, line / shape[VX_Y]);
          const bool is_empty = y < 0 || z < 0;
          std::fill(row + (is_empty ? 0 : width), row + shape[VX_X], 0);
          if (!is_empty &&
              embed_row(source.volume * size_of(volume) + index_of(volume, {0, y, z}), row)) {
            is_flagged = true;
          }
        }
      });
  return is_flagged;
}

template <class Real>
void extract_rows(const vx::Call& call, const Reals& reals, const Shape& shape,
                  const Extraction& how) {
  const auto writer = call.writer<Real>();
  const Shape volume = shape_of(call.region());
  const int64_t width = volume[VX_X];
  const auto scale = static_cast<Real>(how.scale);
  const auto extract_row = [&](int64_t start, Real* row) {
    const Real* values = reinterpret_cast<const Real*>(reals.data()) + start;
    std::transform(values, values + width, row, [scale](Real value) { return value * scale; });
  };
  const Shape size = how.size_in(volume);
  const auto extract_lines = [&](int64_t first, int64_t last, int) {
    std::vector<Real> spare(width);
    for (int64_t line = first; line < last; ++line) {
      const int64_t y = line % size[VX_Y];
      const int64_t z = line / size[VX_Y];
      const int64_t from = index_of(shape, how.start) + index_of(shape, {0, y, z});
      const int64_t to = how.volume * size_of(volume) + index_of(volume, how.first) +
                         index_of(volume, {0, y * how.step[VX_Y], z * how.step[VX_Z]});
      writer.write(to, width, spare.data(), [&](Real* row) { extract_row(from, row); });
    }
  };
  vx::parallel_ranges(call.host(), size[VX_Y] * size[VX_Z], vx::divide_up(1 << 16, width),
                      extract_lines);
}

}  // namespace

bool embed_on_host(const vx::Call& call, const Source& source, const Shape& shape, int mode,
                   const Reals& target) {
  return (call.output().type == VX_FLOAT32 ? embed_rows<float>
                                           : embed_rows<double>)(call, source, shape, mode, target);
}

void extract_on_host(const vx::Call& call, const Reals& reals, const Shape& shape,
                     const Extraction& how) {
  (call.output().type == VX_FLOAT32 ? extract_rows<float> : extract_rows<double>)(call, reals,
                                                                                  shape, how);
}

}  // namespace fourier
