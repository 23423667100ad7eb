#include "histogram.hpp"

#include <bit>

#include "histogram.kernel.h"
#include "intensity.hpp"
#include "scans.hpp"

namespace intensity {
namespace {

constexpr int64_t even_bins = 256;

template <class T>
class Bins {
 public:
  static constexpr bool per_value = sizeof(T) <= 2;

  explicit Bins(const vx::Call& call)
      : low(vx::value_of<T>(call.input_scalar(1))), high(vx::value_of<T>(call.input_scalar(2))) {
    if constexpr (!per_value) {
      for (int64_t bin = 0; bin < even_bins; ++bin) {
        const long double start = edge(bin);
        edges[bin] = vx::cast<T>(std::is_integral_v<T> ? std::ceil(start) : start);
      }
      // The margin covers the rounding of the value, of the guess and of the edges.
      const long double width = (static_cast<long double>(high) - low) / even_bins;
      const long double magnitude = std::max(std::abs(edge(0)), std::abs(edge(even_bins)));
      const bool usable = width > 1e-30 && magnitude < 1e37;
      guess = {static_cast<float>(usable ? low : 0), static_cast<float>(usable ? 1 / width : 0),
               static_cast<float>(usable ? 1e-3 + 5e-7 * magnitude / width : 1)};
    }
  }

  [[nodiscard]] int64_t count() const {
    return per_value ? static_cast<int64_t>(high) - static_cast<int64_t>(low) + 1 : even_bins;
  }

  [[nodiscard]] T level(int64_t bin) const {
    if (per_value || low == high) {
      return static_cast<T>(low + (per_value ? bin : 0));
    }
    const long double centre = (edge(bin) + edge(bin + 1)) / 2;
    return std::clamp(vx::cast<T>(std::is_integral_v<T> ? std::floor(centre) : centre), low, high);
  }

  /// -1 for a value that is not finite.
  [[nodiscard]] int64_t search(T value) const {
    const bool finite = value >= low && value <= high;
    return finite ? std::upper_bound(edges.begin() + 1, edges.end(), value) - edges.begin() - 1
                  : -1;
  }

  T low;
  T high;
  /// The least value of each bin.
  std::vector<T> edges = std::vector<T>(even_bins);
  BinGuess guess{};

 private:
  /// Rounded as numpy.linspace rounds, unless that would overflow or merge 64-bit integers.
  [[nodiscard]] long double edge(int64_t bin) const {
    using Real = std::conditional_t<std::is_floating_point_v<T>, T,
                                    std::conditional_t<sizeof(T) == 8, long double, double>>;
    const Real step = (static_cast<Real>(high) - static_cast<Real>(low)) / even_bins;
    if (bin == even_bins || !std::isfinite(step)) {
      return bin == even_bins ? high
                              : low + (static_cast<long double>(high) - low) * bin / even_bins;
    }
    return static_cast<Real>(bin) * step + static_cast<Real>(low);
  }
};

template <class T>
Counts count_on_host(const vx::Call& call, const Bins<T>& bins) {
  constexpr int64_t piece = 4096;
  // Neighbours often share a bin, and would wait for each other's sum if they shared its counter.
  constexpr int64_t copies = 4;
  const vx::Reader<T> reader = call.reader<T>();
  std::vector<Counts> counts(vx::thread_count(call.host()));
  const auto count_piece = [&](int64_t first, int64_t last, int worker) {
    counts[worker].resize(copies * (bins.count() + 1));
    uint64_t* const own = counts[worker].data();
    std::array<T, piece> spare;
    const int64_t length = last - first;
    const T* values = reader.read(first, length, spare.data());
    if constexpr (Bins<T>::per_value) {
      const int64_t low = int64_t{bins.low};
      for (int64_t index = 0; index < length; ++index) {
        ++own[(values[index] - low) * copies + index % copies];
      }
    } else {
      std::array<uint16_t, piece> guesses;
      guess_bins(vx::type_of<T>, values, length, bins.guess, guesses.data());
      for (int64_t index = 0; index < length; ++index) {
        const int64_t bin =
            guesses[index] != uncertain_bin ? guesses[index] : bins.search(values[index]);
        ++own[(bin < 0 ? even_bins : bin) * copies + index % copies];
      }
    }
  };
  vx::parallel_ranges(call.host(), vx::element_count(call.region()), 32 * piece,
                      [&](int64_t first, int64_t last, int worker) {
                        for (; first < last; first += piece) {
                          count_piece(first, std::min(first + piece, last), worker);
                        }
                      });
  Counts total(bins.count());
  for (const Counts& own : counts) {
    for (int64_t slot = 0; slot < std::ssize(own) - copies; ++slot) {
      total[slot / copies] += own[slot];
    }
  }
  return total;
}

template <class T>
Counts count_with_kernel(const vx::Call& call, const Bins<T>& bins) {
  constexpr uint64_t shared_bins = 4096;
  const int64_t group_size = std::min(256U, call.device().largest_group);
  const int64_t count = vx::element_count(call.region());
  const int64_t groups = striding_groups(count, group_size);
  const auto counts = call.scratch<uint32_t>(bins.count());
  counts.fill(0);
  call.launch(histogram_kernel, vx::line_grid(groups * group_size, group_size),
              {{"Pixel", vx::type(vx::type_of<T>)},
               {"SHARED_BINS", shared_bins},
               {"count", count},
               {"groups", groups},
               {"copies", std::clamp<uint64_t>(std::bit_floor(shared_bins / bins.count()), 1, 16)},
               {"lowest", bins.low},
               {"highest", bins.high},
               {"origin", bins.guess.origin},
               {"scale", bins.guess.scale},
               {"margin", bins.guess.margin},
               {"source", vx::input()},
               {"edges", call.upload(bins.edges)},
               {"counts", counts}});
  const std::vector<uint32_t> narrow = counts.download();
  return {narrow.begin(), narrow.end()};
}

}  // namespace

int64_t histogram_bytes(const vx::Step& step, const vx_device_info& device, const vx_region&) {
  const int64_t bins = vx::type_bytes(step.input().type) == 2 ? 65536 : even_bins;
  return (device.flags & VX_DEVICE_NATIVE) != 0 ? 0 : 4 * bins;
}

void count_tile(const vx::Call& call, const vx::StateWriter& state) {
  vx::with_type(call.input().type, [&]<class T>(T) {
    const Bins<T> bins(call);
    state.put_array(call.native() ? count_on_host(call, bins) : count_with_kernel(call, bins));
  });
}

void add_counts(const vx::Step&, vx::States states, bool, const vx::StateWriter& merged) {
  Counts total;
  for (const vx_bytes& state : states) {
    const auto counts = vx::StateReader(state).get_array<uint64_t>();
    total.resize(counts.size());
    std::ranges::transform(total, counts, total.begin(), std::plus());
  }
  merged.put_array(total);
}

vx_scalar level_of_bin(const vx::Call& call, int64_t bin) {
  return vx::with_type(call.input().type,
                       [&]<class T>(T) { return vx::scalar(Bins<T>(call).level(bin)); });
}

}  // namespace intensity
