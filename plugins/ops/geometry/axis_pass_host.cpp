// Vectors run across lines. Along x, a few rows are turned into columns for that, and back.
#include <memory>

#include "axis_pass.hpp"
#include "whole_input.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "axis_pass_host.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geometry::HWY_NAMESPACE {
namespace {

/// The lines whose sums stay in registers.
constexpr int64_t group = 32;

/// One place of `count` neighbouring lines, whose own neighbours lie `stride` apart.
HWY_INLINE void weigh(const AxisPass<float>& pass, int64_t place, const float* lines,
                      int64_t stride, int64_t count, float* results) {
  const int64_t last = pass.region.extent[pass.axis] - 1;
  std::array<float, group> sums{};
  for (int64_t tap = 0; tap < pass.taps; ++tap) {
    const float weight = pass.weights[place * pass.taps + tap];
    const float* values = lines + std::clamp<int64_t>(pass.firsts[place] + tap, 0, last) * stride;
    // A NaN with no weight must not reach the result.
    if (weight != 0) {
      for (int64_t line = 0; line < count; ++line) {
        sums[line] += weight * values[line];
      }
    }
  }
  std::copy_n(sums.begin(), count, results);
}

void weigh_columns(const AxisPass<float>& pass, int64_t place, const float* lines, int64_t count,
                   float* results) {
  int64_t done = 0;
  for (; done + group <= count; done += group) {
    weigh(pass, place, lines + done, pass.stride(), group, results + done);
  }
  if (done < count) {
    weigh(pass, place, lines + done, pass.stride(), count - done, results + done);
  }
}

/// `turned` has room for a group of rows.
void weigh_rows(const AxisPass<float>& pass, const float* rows, int64_t count, float* turned,
                float* results) {
  const int64_t length = pass.region.extent[VX_X];
  const int64_t places = std::ssize(pass.firsts);
  for (int64_t left = 0; left < length; left += 16) {
    for (int64_t row = 0; row < count; ++row) {
      for (int64_t x = left; x < std::min(left + 16, length); ++x) {
        turned[x * group + row] = rows[row * length + x];
      }
    }
  }
  std::array<std::array<float, group>, 16> sums;
  for (int64_t left = 0; left < places; left += 16) {
    const int64_t width = std::min<int64_t>(16, places - left);
    for (int64_t x = 0; x < width; ++x) {
      weigh(pass, left + x, turned, group, group, sums[x].data());
    }
    for (int64_t row = 0; row < count; ++row) {
      for (int64_t x = 0; x < width; ++x) {
        results[row * places + left + x] = sums[x][row];
      }
    }
  }
}

}  // namespace
}  // namespace geometry::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geometry {

HWY_EXPORT(weigh_columns);
HWY_EXPORT(weigh_rows);

void run_pass_on_host(const vx::Call& call, const AxisPass<float>& pass, const Voxels* source,
                      const Voxels* target) {
  const auto input =
      source == nullptr ? std::make_optional<WholeInput<float>>(call, 0) : std::nullopt;
  const float* values = input ? input->data() : reinterpret_cast<const float*>(source->data());
  vx_rows between{};
  between.data = target != nullptr ? target->data() : nullptr;
  const auto writer = target != nullptr ? vx::Writer<float>(&between) : call.writer<float>();
  const int64_t length = pass.region.extent[pass.axis];
  const int64_t places = std::ssize(pass.firsts);
  const int64_t stride = pass.stride();
  const int64_t layers = vx::element_count(pass.region) / length / stride;
  if (pass.axis == VX_X) {
    constexpr int64_t group = HWY_NAMESPACE::group;
    vx::parallel_ranges(call.host(), layers, 8 * group, [&](int64_t first, int64_t last, int) {
      call.progress(0);
      std::vector<float> turned(group * length);
      const auto spare = std::make_unique_for_overwrite<float[]>(group * places);
      for (int64_t row = first; row < last; row += group) {
        const int64_t count = std::min(group, last - row);
        writer.write(row * places, count * places, spare.get(), [&](float* results) {
          HWY_DYNAMIC_DISPATCH(weigh_rows)(pass, values + row * length, count, turned.data(),
                                           results);
        });
      }
    });
    return;
  }
  constexpr int64_t piece = 512;
  const int64_t across = vx::divide_up(stride, piece);
  vx::parallel_ranges(
      call.host(), layers * across * places, 256, [&](int64_t first, int64_t last, int) {
        call.progress(0);
        std::array<float, piece> spare;
        for (int64_t index = first; index < last; ++index) {
          const int64_t place = index % places;
          const int64_t left = index / places % across * piece;
          const int64_t layer = index / places / across;
          const int64_t count = std::min(piece, stride - left);
          writer.write((layer * places + place) * stride + left, count, spare.data(),
                       [&](float* results) {
                         HWY_DYNAMIC_DISPATCH(weigh_columns)(
                             pass, place, values + layer * length * stride + left, count, results);
                       });
        }
      });
}

}  // namespace geometry
#endif
