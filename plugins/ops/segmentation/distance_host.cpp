#include <cstring>

#include <voxloom/sdk/rows.hpp>

#include "distance.hpp"
#include "envelope.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "distance_host.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace segmentation::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;

/// A search this far costs about half as much as the envelope.
constexpr int64_t reach = 64;
/// Two vectors search together.
constexpr int64_t widest_group = 32;

/// The first place from `from` on that is set, or `count`.
HWY_INLINE int64_t next_set(const uint8_t* mask, int64_t from, int64_t count) {
  const hn::ScalableTag<uint8_t> tag;
  for (const int64_t lanes = hn::Lanes(tag); from + lanes <= count; from += lanes) {
    const intptr_t lane =
        hn::FindFirstTrue(tag, hn::Ne(hn::LoadU(tag, mask + from), hn::Zero(tag)));
    if (lane >= 0) {
      return from + lane;
    }
  }
  while (from < count && mask[from] == 0) {
    ++from;
  }
  return from;
}

/// `line` has room for a vector more than its places.
void start_line(const uint8_t* mask, float* line, const Lines& lines) {
  const Floats tag;
  const hn::RebindToSigned<Floats> whole;
  const int64_t count = lines.places;
  std::fill_n(line, count, 0.0F);
  for (int64_t first = next_set(mask, 0, count); first < count;) {
    const void* zero = std::memchr(mask + first, 0, count - first);
    const int64_t end = zero != nullptr ? static_cast<const uint8_t*>(zero) - mask : count;
    const auto length = static_cast<int32_t>(end - first);
    const auto before = hn::Set(tag, first > 0 ? 0 : far_away);
    const auto after = hn::Set(tag, end < count ? 0 : far_away);
    for (int64_t done = 0; done < length; done += hn::Lanes(tag)) {
      const auto place = hn::Add(hn::Iota(whole, 0), hn::Set(whole, static_cast<int32_t>(done)));
      const auto remaining = hn::Sub(hn::Set(whole, length), place);
      const auto left = hn::ConvertTo(tag, hn::Add(place, hn::Set(whole, 1)));
      const auto apart =
          hn::Min(hn::Add(left, before), hn::Add(hn::ConvertTo(tag, remaining), after));
      const auto squared = hn::Mul(hn::Set(tag, lines.weight), hn::Mul(apart, apart));
      const auto is_inside = hn::RebindMask(tag, hn::Gt(remaining, hn::Zero(whole)));
      hn::StoreU(hn::IfThenElseZero(is_inside, squared), tag, line + first + done);
    }
    first = next_set(mask, end, count);
  }
}

/// One thread's memory for some neighbouring lines.
class Strip {
 public:
  explicit Strip(const Lines& lines)
      : lines_(lines),
        columns_(vx::round_up(std::min(width_of(lines), lines.stride), widest_group)),
        values_(lines.places + 2 * reach, columns_),
        results_(lines.places, columns_),
        turned_(widest_group, lines.places),
        envelope_(lines.places, lines.weight) {
    for (int64_t apart = 0; apart <= reach; ++apart) {
      costs_[apart] = lines.weight * static_cast<float>(apart * apart);
    }
    for (int64_t row = 0; row < reach; ++row) {
      std::fill_n(values_[row], columns_, far_away);
      std::fill_n(values_[reach + lines.places + row], columns_, far_away);
    }
  }

  static int64_t width_of(const Lines& lines) {
    return std::clamp<int64_t>(2048 / lines.places, 1, 8) * widest_group;
  }

  void spread(const vx::Reader<float>& reader, const vx::Writer<float>& writer, int64_t start,
              int64_t count) {
    for (int64_t place = 0; place < lines_.places; ++place) {
      float* row = values_[reach + place];
      copy(reader.read(start + place * lines_.stride, count, row), row, count);
      std::fill(row + count, row + columns_, 0.0F);
    }
    for (int64_t column = 0; column < count; column += 2 * hn::Lanes(Floats())) {
      spread_group(column);
    }
    for (int64_t place = 0; place < lines_.places; ++place) {
      writer.write(start + place * lines_.stride, count, results_[place],
                   [&](float* row) { copy(results_[place], row, count); });
    }
  }

 private:
  using Vector = hn::Vec<Floats>;

  static void copy(const float* source, float* target, int64_t count) {
    if (source != target) {
      std::copy_n(source, count, target);
    }
  }

  /// No search can miss a value below a result of at most this.
  [[nodiscard]] float certain() const { return lines_.places > reach ? costs_[reach] : far_away; }

  /// Leaves in `worst` each column's greatest result, or any that is not certain.
  void search(int64_t column, float* worst) const {
    const Floats tag;
    const size_t lanes = hn::Lanes(tag);
    const int64_t pitch = values_[1] - values_[0];
    const int64_t farthest = std::min(reach, lines_.places - 1);
    const Vector limit = hn::Set(tag, certain());
    Vector worst_left = hn::Zero(tag);
    Vector worst_right = hn::Zero(tag);
    for (int64_t place = 0; place < lines_.places; ++place) {
      const float* centre = values_[reach + place] + column;
      Vector left = hn::Load(tag, centre);
      Vector right = hn::Load(tag, centre + lanes);
      const auto lowered = [&](Vector best, const float* values, int64_t apart) HWY_ATTR {
        const Vector value =
            hn::Min(hn::Load(tag, values - apart * pitch), hn::Load(tag, values + apart * pitch));
        return hn::Min(best, hn::Add(value, hn::Set(tag, costs_[apart])));
      };
      // Searching too far does no harm, and fewer tests are mispredicted.
      for (int64_t apart = 1; apart <= farthest; apart += 4) {
        if (hn::AllFalse(tag, hn::Gt(hn::Max(left, right), hn::Set(tag, costs_[apart])))) {
          break;
        }
        for (int64_t further = 0; further < 4; ++further) {
          left = lowered(left, centre, apart + further);
          right = lowered(right, centre + lanes, apart + further);
        }
      }
      hn::Store(left, tag, results_[place] + column);
      hn::Store(right, tag, results_[place] + column + lanes);
      worst_left = hn::Max(worst_left, left);
      worst_right = hn::Max(worst_right, right);
      if (hn::AllTrue(tag, hn::Gt(hn::Min(worst_left, worst_right), limit))) {
        break;
      }
    }
    hn::StoreU(worst_left, tag, worst);
    hn::StoreU(worst_right, tag, worst + lanes);
  }

  void spread_group(int64_t column) {
    std::array<float, widest_group> worst{};
    search(column, worst.data());
    std::array<int64_t, widest_group> distant{};
    int64_t count = 0;
    for (int64_t lane = 0; lane < widest_group; ++lane) {
      distant[count] = column + lane;
      count += worst[lane] > certain() ? 1 : 0;
    }
    for (int64_t place = 0; count > 0 && place < lines_.places; ++place) {
      for (int64_t line = 0; line < count; ++line) {
        turned_[line][place] = values_[reach + place][distant[line]];
      }
    }
    for (int64_t line = 0; line < count; ++line) {
      envelope_.spread(turned_[line]);
    }
    for (int64_t place = 0; count > 0 && place < lines_.places; ++place) {
      for (int64_t line = 0; line < count; ++line) {
        results_[place][distant[line]] = turned_[line][place];
      }
    }
  }

  Lines lines_;
  int64_t columns_;
  std::array<float, reach + 1> costs_{};
  vx::Rows<float> values_;
  vx::Rows<float> results_;
  vx::Rows<float> turned_;
  Envelope envelope_;
};

void spread_strips(const vx::Call& call, const Lines& lines) {
  const auto reader = call.reader<float>();
  const auto writer = call.writer<float>();
  const int64_t columns = Strip::width_of(lines);
  const int64_t across = vx::divide_up(lines.stride, columns);
  std::vector<std::optional<Strip>> strips(vx::thread_count(call.host()));
  vx::parallel_ranges(
      call.host(), across * lines.layers, 4, [&](int64_t first, int64_t last, int worker) {
        call.progress(static_cast<double>(first) / static_cast<double>(across * lines.layers));
        std::optional<Strip>& kept = strips[worker];
        Strip& strip = kept ? *kept : kept.emplace(lines);
        for (int64_t index = first; index < last; ++index) {
          const int64_t column = index % across * columns;
          strip.spread(reader, writer, index / across * lines.places * lines.stride + column,
                       std::min(columns, lines.stride - column));
        }
      });
}

}  // namespace
}  // namespace segmentation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace segmentation {

HWY_EXPORT(start_line);
HWY_EXPORT(spread_strips);

void start_on_host(const vx::Call& call, const Lines& lines) {
  const auto reader = call.reader<uint8_t>();
  const auto writer = call.writer<float>();
  vx::parallel_ranges(
      call.host(), lines.layers, vx::divide_up(1 << 16, lines.places),
      [&](int64_t first, int64_t last, int) {
        call.progress(static_cast<double>(first) / static_cast<double>(lines.layers));
        const int64_t count = (last - first) * lines.places;
        const auto spare = std::make_unique_for_overwrite<uint8_t[]>(count);
        const uint8_t* mask = reader.read(first * lines.places, count, spare.get());
        std::vector<float> line(lines.places + 16);
        for (int64_t row = first; row < last; ++row, mask += lines.places) {
          HWY_DYNAMIC_DISPATCH(start_line)(mask, line.data(), lines);
          writer.write(row * lines.places, lines.places, line.data(), [&](float* target) {
            if (target != line.data()) {
              std::copy_n(line.data(), lines.places, target);
            }
          });
        }
      });
}

void spread_on_host(const vx::Call& call, const Lines& lines) {
  HWY_DYNAMIC_DISPATCH(spread_strips)(call, lines);
}

}  // namespace segmentation
#endif
