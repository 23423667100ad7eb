#include <voxloom/sdk/rows.hpp>

#include "distance.hpp"

namespace segmentation {
namespace {

constexpr float far_away = std::numeric_limits<float>::infinity();

class Envelope {
 public:
  Envelope(int64_t places, float weight) : parabolas_(places), places_(places), weight_(weight) {}

  /// Nothing beyond a zero is nearer than that zero, so each stretch between zeros stands alone.
  void spread(float* line) {
    for (int64_t first = 0; first < places_; ++first) {
      if (line[first] != 0) {
        const int64_t last = std::find(line + first, line + places_, 0.0F) - line;
        const int64_t start = std::max<int64_t>(first - 1, 0);
        spread(line + start, std::min(last + 1, places_) - start);
        first = last;
      }
    }
  }

 private:
  struct Parabola {
    int64_t site;
    /// The first place where it is the lowest.
    int64_t start;
    float value;
  };

  void spread(float* line, int64_t count) {
    int64_t stacked = 0;
    for (int64_t site = 0; site < count; ++site) {
      const float value = line[site];
      double crossing = value < far_away ? -1 : static_cast<double>(count);
      for (; stacked > 0 && value < far_away; --stacked, crossing = -1) {
        const Parabola& top = parabolas_[stacked - 1];
        const auto apart = static_cast<double>(site - top.site);
        crossing =
            static_cast<double>(top.site) + ((value - top.value) / (weight_ * apart) + apart) / 2;
        if (crossing >= static_cast<double>(top.start)) {
          break;
        }
      }
      if (crossing < static_cast<double>(count - 1)) {
        parabolas_[stacked++] = {site, static_cast<int64_t>(crossing) + 1, value};
      }
    }
    for (int64_t place = count - 1; stacked > 0; --place) {
      const Parabola& top = parabolas_[stacked - 1];
      const auto apart = static_cast<float>(place - top.site);
      line[place] = top.value + weight_ * (apart * apart);
      stacked -= place == top.start ? 1 : 0;
    }
  }

  std::vector<Parabola> parabolas_;
  int64_t places_;
  float weight_;
};

void spread_rows(const vx::Call& call, const Lines& lines) {
  const auto reader = call.reader<float>();
  const auto writer = call.writer<float>();
  vx::parallel_ranges(
      call.host(), lines.layers, vx::divide_up(1 << 16, lines.places),
      [&](int64_t first, int64_t last, int) {
        call.progress(static_cast<double>(first) / static_cast<double>(lines.layers));
        Envelope envelope(lines.places, lines.weight);
        std::vector<float> spare(lines.places);
        for (int64_t row = first; row < last; ++row) {
          writer.write(row * lines.places, lines.places, spare.data(), [&](float* line) {
            reader.copy(row * lines.places, lines.places, line);
            envelope.spread(line);
          });
        }
      });
}

/// A thread turns a strip of columns into rows, and back.
void spread_columns(const vx::Call& call, const Lines& lines) {
  const auto reader = call.reader<float>();
  const auto writer = call.writer<float>();
  constexpr int64_t widest = 128;
  const int64_t width = std::clamp<int64_t>((1 << 17) / lines.places, 16, widest);
  const int64_t strips = vx::divide_up(lines.stride, width);
  vx::parallel_ranges(call.host(), strips * lines.layers, 8, [&](int64_t first, int64_t last, int) {
    call.progress(static_cast<double>(first) / static_cast<double>(strips * lines.layers));
    Envelope envelope(lines.places, lines.weight);
    const vx::Rows<float> turned(std::min(width, lines.stride), lines.places);
    std::array<float, widest> spare;
    for (int64_t strip = first; strip < last; ++strip) {
      const int64_t count = std::min(width, lines.stride - strip % strips * width);
      const int64_t start = strip / strips * lines.places * lines.stride + strip % strips * width;
      for (int64_t place = 0; place < lines.places; ++place) {
        const float* row = reader.read(start + place * lines.stride, count, spare.data());
        for (int64_t column = 0; column < count; ++column) {
          turned[column][place] = row[column];
        }
      }
      for (int64_t column = 0; column < count; ++column) {
        envelope.spread(turned[column]);
      }
      for (int64_t place = 0; place < lines.places; ++place) {
        writer.write(start + place * lines.stride, count, spare.data(), [&](float* row) {
          for (int64_t column = 0; column < count; ++column) {
            row[column] = turned[column][place];
          }
        });
      }
    }
  });
}

}  // namespace

void spread_on_host(const vx::Call& call, const Lines& lines) {
  (lines.stride == 1 ? spread_rows : spread_columns)(call, lines);
}

}  // namespace segmentation
