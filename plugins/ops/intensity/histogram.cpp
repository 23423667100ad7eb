#include "histogram.hpp"

#include "histogram.kernel.h"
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

  [[nodiscard]] T level(double place) const {
    const auto bin = static_cast<int64_t>(std::max(place, 0.0));
    if (per_value || low == high) {
      return static_cast<T>(low + (per_value ? bin : 0));
    }
    const long double centre =
        (edge(bin) + edge(bin + 1)) / 2 + (place - bin) * (edge(bin + 1) - edge(bin));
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
  return tally_on_host<T>(call, bins.count(), [&](const T* values, int64_t count, auto emit) {
    if constexpr (Bins<T>::per_value) {
      const int64_t low = int64_t{bins.low};
      for (int64_t index = 0; index < count; ++index) {
        emit(index, values[index] - low);
      }
    } else {
      std::array<uint16_t, tally_piece> guesses;
      guess_bins(vx::type_of<T>, values, count, bins.guess, guesses.data());
      for (int64_t index = 0; index < count; ++index) {
        const int64_t bin =
            guesses[index] != uncertain_bin ? guesses[index] : bins.search(values[index]);
        emit(index, bin < 0 ? even_bins : bin);
      }
    }
  });
}

template <class T>
Counts count_with_kernel(const vx::Call& call, const Bins<T>& bins) {
  return tally_with_kernel(call, histogram_kernel, bins.count(),
                           {{"lowest", bins.low},
                            {"highest", bins.high},
                            {"origin", bins.guess.origin},
                            {"scale", bins.guess.scale},
                            {"margin", bins.guess.margin},
                            {"edges", call.upload(bins.edges)}});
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

vx_scalar level_of_bin(const vx::Call& call, double bin) {
  return vx::with_type(call.input().type,
                       [&]<class T>(T) { return vx::scalar(Bins<T>(call).level(bin)); });
}

}  // namespace intensity
