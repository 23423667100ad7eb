#include <voxloom/sdk/line_filter.hpp>

#include "extreme_rows.hpp"
#include "separable.hpp"

namespace filters {
namespace {

/// `Word` has only the size of a pixel: all that depends on its type is in `extreme`.
template <class Word>
struct Extremes {
  std::array<int64_t, 3> radius;
  uint32_t border;
  int64_t planes_at_once;
  ExtremeRows extreme;

  /// About three operations for each result, at any radius (van Herk, 1992; Gil and Werman, 1993).
  void across(int axis, const Word* const* rows, std::span<Word* const> results,
              int64_t count) const {
    const int64_t window = 2 * radius[axis] + 1;
    Word* const running = spare(count);
    for (int64_t first = 0; first < std::ssize(results); first += window, rows += window) {
      const auto group = results.subspan(first, std::min(window, std::ssize(results) - first));
      // All windows of a group hold the row `window - 1`. Each result first takes the rows up to
      // it.
      const Word* so_far = rows[window - 1];
      for (int64_t row = window - 1; row >= 0; --row) {
        Word* const target = group[std::min(row, std::ssize(group) - 1)];
        extreme(so_far, rows[row], target, count);
        so_far = target;
      }
      for (int64_t result = 1; result < std::ssize(group); ++result) {
        extreme(result == 1 ? rows[window] : running, rows[window + result - 1], running, count);
        extreme(group[result], running, group[result], count);
      }
    }
  }

  /// Doubles the window in each pass, which suits vectors better along their own axis.
  void along(Word* line, Word* result, int64_t count) const {
    const int64_t window = 2 * radius[VX_X] + 1;
    Word* other = spare(count + window);
    int64_t covered = 1;
    for (; 2 * covered < window; covered *= 2) {
      extreme(line, line + covered, other, count + window - 2 * covered);
      std::swap(line, other);
    }
    extreme(line, line + window - covered, result, count);
  }

  static Word* spare(int64_t count) {
    thread_local std::vector<Word> words;
    words.resize(std::max<size_t>(words.size(), count));
    return words.data();
  }
};

template <class Word>
void run(const vx::Call& call, const Separable& filter) {
  const std::array radius = {filter.taps[VX_X].radius(), filter.taps[VX_Y].radius(),
                             filter.taps[VX_Z].radius()};
  const vx_type type = call.input().type;
  const Extremes<Word> extremes{radius, filter.border, 2 * radius[VX_Z] + 1,
                                extreme_rows(type, filter.combine == COMBINE_GREATEST)};
  vx::LineFilter<Word, Extremes<Word>>::run(call, extremes, type);
}

}  // namespace

void extremes_on_host(const vx::Call& call, const Separable& filter) {
  switch (vx::type_bytes(call.input().type)) {
    case 1: return run<uint8_t>(call, filter);
    case 2: return run<uint16_t>(call, filter);
    case 4: return run<uint32_t>(call, filter);
    default: return run<uint64_t>(call, filter);
  }
}

}  // namespace filters
