// Mostly plain loops, which the compiler turns into each target's vectors.
#include "project_host.hpp"

#include <memory>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "project_host.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geometry::HWY_NAMESPACE {
namespace {

template <class T, bool greatest>
struct Extreme {
  using Total = T;

  static T add(T total, T value) {
    if constexpr (std::is_floating_point_v<T>) {
      const T better = (greatest ? value > total : value < total) ? value : total;
      return std::isnan(value) ? value : better;
    } else {
      return greatest ? std::max(total, value) : std::min(total, value);
    }
  }
  static T result(T total, const Projection&) { return total; }
};

struct Sum {
  using Total = double;

  static double add(double total, double value) { return total + value; }
  static float result(double total, const Projection& projection) {
    const int64_t divisor = projection.mode == Mode::mean ? projection.window : 1;
    return static_cast<float>(total / static_cast<double>(divisor));
  }
};

template <class Rule, class Total, class T>
HWY_INLINE void add_row(Total* HWY_RESTRICT totals, const T* HWY_RESTRICT values, int64_t count) {
  for (int64_t index = 0; index < count; ++index) {
    totals[index] = Rule::add(totals[index], values[index]);
  }
}

/// For at least a vector of floats.
template <bool greatest, class T>
T extreme_of(const T* values, int64_t count) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::ScalableTag<T> tag;
  const auto lanes = static_cast<int64_t>(hn::Lanes(tag));
  auto best = hn::LoadU(tag, values + count - lanes);
  auto has_nan = hn::IsNaN(best);
  for (int64_t index = 0; index + lanes < count; index += lanes) {
    const auto next = hn::LoadU(tag, values + index);
    has_nan = hn::Or(has_nan, hn::IsNaN(next));
    best = greatest ? hn::Max(best, next) : hn::Min(best, next);
  }
  return hn::AllFalse(tag, has_nan)
             ? hn::GetLane(greatest ? hn::MaxOfLanes(tag, best) : hn::MinOfLanes(tag, best))
             : std::numeric_limits<T>::quiet_NaN();
}

template <class Rule, class T>
T along_row(const T* values, const Projection& projection) {
  if constexpr (std::is_floating_point_v<T> && !std::is_same_v<Rule, Sum>) {
    if (projection.window >= static_cast<int64_t>(HWY_MAX_BYTES / sizeof(T))) {
      return extreme_of<std::is_same_v<Rule, Extreme<T, true>>>(values, projection.window);
    }
  }
  constexpr int64_t lanes = 16;
  typename Rule::Total total = values[0];
  int64_t done = 1;
  if (std::is_same_v<Rule, Sum> && projection.window >= lanes) {
    // A compiler may not reorder the arithmetic of floats by itself.
    std::array<typename Rule::Total, lanes> totals;
    std::copy_n(values, lanes, totals.begin());
    for (done = lanes; done + lanes <= projection.window; done += lanes) {
      add_row<Rule>(totals.data(), values + done, lanes);
    }
    add_row<Rule>(totals.data(), totals.data() + 8, 8);
    add_row<Rule>(totals.data(), totals.data() + 4, 4);
    total = Rule::add(Rule::add(totals[0], totals[2]), Rule::add(totals[1], totals[3]));
  }
  for (; done < projection.window; ++done) {
    total = Rule::add(total, values[done]);
  }
  return Rule::result(total, projection);
}

/// Makes `count` neighbouring results from `first` on, which along any axis but x lie in one layer.
template <class T, class Rule>
void project_part(const vx::Reader<T>& reader, const Projection& projection, int64_t first,
                  int64_t count, T* results) {
  const int64_t window = projection.window;
  const int64_t stride = projection.stride;
  const auto spare =
      std::make_unique_for_overwrite<T[]>(projection.is_along_x ? count * window : count);
  if (projection.is_along_x) {
    const T* rows = reader.read(first * window, count * window, spare.get());
    for (int64_t row = 0; row < count; ++row) {
      results[row] = along_row<Rule>(rows + row * window, projection);
    }
    return;
  }
  const int64_t start = first / stride * stride * window + first % stride;
  const T* top = reader.read(start, count, spare.get());
  std::vector<typename Rule::Total> totals(top, top + count);
  for (int64_t row = 1; row < window; ++row) {
    add_row<Rule>(totals.data(), reader.read(start + row * stride, count, spare.get()), count);
  }
  for (int64_t index = 0; index < count; ++index) {
    results[index] = Rule::result(totals[index], projection);
  }
}

template <class T>
using ProjectPart = void (*)(const vx::Reader<T>&, const Projection&, int64_t, int64_t, T*);

template <class T>
void project_parts(const vx::Call& call, const Projection& projection, ProjectPart<T> project) {
  const auto reader = call.reader<T>();
  const auto writer = call.writer<T>();
  const int64_t width = projection.is_along_x ? projection.layers : projection.stride;
  const int64_t piece =
      projection.is_along_x ? vx::divide_up(1 << 15, projection.window) : 8192 / int64_t{sizeof(T)};
  const int64_t across = vx::divide_up(width, piece);
  const int64_t parts = across * (projection.is_along_x ? 1 : projection.layers);
  const int64_t grain = vx::divide_up(1 << 16, std::min(piece, width) * projection.window);
  vx::parallel_ranges(call.host(), parts, grain, [&](int64_t first, int64_t last, int) {
    call.progress(static_cast<double>(first) / static_cast<double>(parts));
    const auto spare = std::make_unique_for_overwrite<T[]>(piece);
    for (int64_t part = first; part < last; ++part) {
      const int64_t start = part / across * width + part % across * piece;
      const int64_t count = std::min(piece, width - part % across * piece);
      writer.write(start, count, spare.get(),
                   [&](T* results) { project(reader, projection, start, count, results); });
    }
  });
}

void project_any(const vx::Call& call, const Projection& projection) {
  if (projection.mode != Mode::max && projection.mode != Mode::min) {
    project_parts<float>(call, projection, project_part<float, Sum>);
    return;
  }
  vx::with_type(call.output().type, [&]<class T>(T) {
    project_parts<T>(call, projection,
                     projection.mode == Mode::max ? project_part<T, Extreme<T, true>>
                                                  : project_part<T, Extreme<T, false>>);
  });
}

}  // namespace
}  // namespace geometry::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geometry {

HWY_EXPORT(project_any);

bool projects_on_host(Mode mode, vx_type type) {
  return mode <= Mode::min || (mode <= Mode::sum && type == VX_FLOAT32);
}

void project_on_host(const vx::Call& call, const Projection& projection) {
  HWY_DYNAMIC_DISPATCH(project_any)(call, projection);
}

}  // namespace geometry
#endif
