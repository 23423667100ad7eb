#include <cstring>
#include <memory>

#include "gather.hpp"
#include "whole_input.hpp"

namespace geometry {
namespace {

/// Columns whose sources lie evenly apart, or else outside.
struct Run {
  int64_t first;
  int64_t length;
  int64_t source;
  int64_t step;
};

std::vector<Run> runs_of(std::span<const int32_t> columns) {
  std::vector<Run> runs;
  for (int64_t column = 0; column < std::ssize(columns); ++column) {
    const int64_t source = columns[column];
    if (!runs.empty() && (source < 0) == (runs.back().source < 0)) {
      Run& run = runs.back();
      run.step = run.length == 1 ? source - run.source : run.step;
      if (source == run.source + run.length * run.step) {
        ++run.length;
        continue;
      }
    }
    runs.push_back({column, 1, source, 0});
  }
  return runs;
}

template <class Word>
void copy_run(const Word* source, int64_t step, int64_t count, Word* target) {
  if (step == 1) {
    std::copy_n(source, count, target);
  } else if (step == -1) {
    std::reverse_copy(source - count + 1, source + 1, target);
  } else {
    for (int64_t index = 0; index < count; ++index) {
      target[index] = source[index * step];
    }
  }
}

template <class Word>
class Gatherer {
 public:
  Gatherer(const vx::Call& call, uint32_t input, const Gather& gather)
      : gather_(gather),
        target_width_(call.region().extent[VX_X]),
        runs_(runs_of(gather.columns)),
        source_(call, input, call.output().type),
        writer_(call.writer<Word>(0, call.output().type)) {
    vx::with_type(call.output().type, [&]<class T>(T) {
      const T outside = vx::value_of<T>(gather.outside);
      std::memcpy(&outside_, &outside, std::min(sizeof(T), sizeof(Word)));
    });
  }

  void run(const vx::Call& call) const {
    const int64_t width = std::ssize(gather_.columns);
    const int64_t height = std::ssize(gather_.rows);
    const int64_t depth = gather_.depth();
    const bool by_layers = gather_.has_close_layers();
    const int64_t inner = by_layers ? depth : height;
    const int64_t piece = by_layers || is_transposed() ? 256 : 1 << 16;
    const int64_t batch = std::max<int64_t>((1 << 16) / width, 64);
    vx::parallel_ranges(call.host(), height * depth, batch, [&](int64_t first, int64_t last, int) {
      call.progress(static_cast<double>(first) / static_cast<double>(height * depth));
      const auto spare = std::make_unique_for_overwrite<Word[]>(std::min(piece, width));
      for (int64_t left = 0; left < width; left += piece) {
        int64_t fast = first % inner;
        int64_t slow = first / inner;
        for (int64_t line = first; line < last; ++line) {
          make_row(by_layers ? slow : fast, by_layers ? fast : slow, left,
                   std::min(left + piece, width), spare.get());
          slow += ++fast == inner ? 1 : 0;
          fast = fast == inner ? 0 : fast;
        }
      }
    });
  }

 private:
  [[nodiscard]] bool is_transposed() const { return std::abs(runs_.front().step) > 1; }

  void make_row(int64_t row, int64_t layer, int64_t left, int64_t right, Word* spare) const {
    const int64_t by_row = gather_.rows[row];
    const int64_t by_layer = gather_.layers[2 * layer];
    const int64_t start = gather_.layers[2 * layer + 1] + row * target_width_;
    writer_.write(start + left, right - left, spare, [&](Word* target) {
      if (runs_.size() > gather_.columns.size() / 8 && (by_row | by_layer) >= 0) {
        const Word* source = source_.data() + by_layer + by_row;
        std::transform(&gather_.columns[left], gather_.columns.data() + right, target,
                       [&](int32_t column) { return column < 0 ? outside_ : source[column]; });
        return;
      }
      for (const Run& run : runs_) {
        const int64_t first = std::max(run.first, left);
        const int64_t count = std::min(run.first + run.length, right) - first;
        if (count > 0 && (run.source | by_row | by_layer) < 0) {
          std::fill_n(target + (first - left), count, outside_);
        } else if (count > 0) {
          copy_run(source_.data() + by_layer + by_row + run.source + (first - run.first) * run.step,
                   run.step, count, target + (first - left));
        }
      }
    });
  }

  const Gather& gather_;
  int64_t target_width_;
  std::vector<Run> runs_;
  WholeInput<Word> source_;
  vx::Writer<Word> writer_;
  Word outside_ = 0;
};

}  // namespace

void gather_on_host(const vx::Call& call, uint32_t input, const Gather& gather) {
  switch (vx::type_bytes(call.output().type)) {
    case 1: return Gatherer<uint8_t>(call, input, gather).run(call);
    case 2: return Gatherer<uint16_t>(call, input, gather).run(call);
    case 4: return Gatherer<uint32_t>(call, input, gather).run(call);
    default: return Gatherer<uint64_t>(call, input, gather).run(call);
  }
}

}  // namespace geometry
