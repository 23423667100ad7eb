// The twin of butterflies.kernel. A thread takes a batch of lines through all passes while they are
// in its cache, with a line in each lane of its vectors.
#include <cstring>

#include "transform.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transform_host.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fourier::HWY_NAMESPACE {
namespace {

constexpr int64_t vector_bytes = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2 ? 32 : 16;

int64_t vectors_in_batch(int64_t length) { return batch_bytes(length) / vector_bytes; }

template <class Real>
class Batch {
 public:
  static constexpr int64_t lanes = vector_bytes / sizeof(Real);

  static void run(const vx::Call& call, const Field& field, int axis, int64_t lines,
                  std::span<const int> radices, const Field& roots) {
    const int64_t length = field.shape[axis];
    std::vector<std::optional<Batch>> batches(vx::thread_count(call.host()));
    const int64_t width = lanes * vectors_in_batch(length);
    // Neighbouring batches share cache lines, so a task takes several.
    const int64_t grain = width * std::max<int64_t>(2048 / length, 1);
    vx::parallel_ranges(call.host(), lines, grain, [&](int64_t first, int64_t last, int worker) {
      Batch& batch = batches[worker] ? *batches[worker] : batches[worker].emplace(length, roots);
      for (; first < last; first += width) {
        const int64_t count = std::min(width, last - first);
        batch.template move<true>(field, axis, first, count);
        batch.transform(radices);
        batch.template move<false>(field, axis, first, count);
      }
    });
  }

  Batch(int64_t length, const Field& roots)
      : length_(length),
        root_reals_(reinterpret_cast<const Real*>(roots.reals.data())),
        root_imaginaries_(reinterpret_cast<const Real*>(roots.imaginaries.data())) {}

 private:
  using Vector [[gnu::vector_size(vector_bytes)]] = Real;

  struct alignas(vector_bytes) Complex {
    Vector real;
    Vector imaginary;

    Complex operator+(const Complex& other) const {
      return {real + other.real, imaginary + other.imaginary};
    }
    Complex operator-(const Complex& other) const {
      return {real - other.real, imaginary - other.imaginary};
    }
    Complex operator*(Real factor) const { return {real * factor, imaginary * factor}; }
    [[nodiscard]] Complex times_i() const { return {-imaginary, real}; }
  };

  /// Between `count` lines of the field and the batch. Lanes without a line repeat the last.
  template <bool loads>
  void move(const Field& field, int axis, int64_t first_line, int64_t count) {
    const int64_t stride = stride_of(field.shape, axis);
    std::array<int64_t, 4 * lanes> starts{};
    for (int64_t lane = 0; lane < vectors_ * lanes; ++lane) {
      const int64_t line = first_line + std::min(lane, count - 1);
      starts[lane] = line / stride * stride * length_ + line % stride;
    }
    const bool adjacent = count == vectors_ * lanes && starts[count - 1] - starts[0] == count - 1;
    const auto move_part = [&](const Reals& part, Vector Complex::* member) {
      auto* values = reinterpret_cast<Real*>(part.data());
      for (int64_t vector = 0; vector < vectors_; ++vector) {
        const int64_t* start = &starts[vector * lanes];
        for (int64_t place = 0; !adjacent && place < length_; ++place) {
          Vector& own = points_[place * vectors_ + vector].*member;
          for (int64_t lane = 0; lane < lanes; ++lane) {
            if constexpr (loads) {
              own[lane] = values[place * stride + start[lane]];
            } else {
              values[place * stride + start[lane]] = own[lane];
            }
          }
        }
      }
      for (int64_t place = 0; adjacent && place < length_; ++place) {
        Real* row = values + place * stride + starts[0];
        __builtin_prefetch(row + vectors_ * lanes);
        for (int64_t vector = 0; vector < vectors_; ++vector) {
          Vector& own = points_[place * vectors_ + vector].*member;
          loads ? std::memcpy(&own, row + vector * lanes, vector_bytes)
                : std::memcpy(row + vector * lanes, &own, vector_bytes);
        }
      }
    };
    move_part(field.reals, &Complex::real);
    move_part(field.imaginaries, &Complex::imaginary);
  }

  void transform(std::span<const int> radices) {
    int64_t span = 1;
    for (const int radix : radices) {
      switch (radix) {
        case 2: pass<2>(span); break;
        case 3: pass<3>(span); break;
        case 4: pass<4>(span); break;
        case 5: pass<5>(span); break;
        case 7: pass<7>(span); break;
        case 11: pass<11>(span); break;
        default: pass<13>(span);
      }
      points_.swap(spare_);
      span *= radix;
    }
  }

  template <int radix>
  void pass(int64_t span) {
    const int64_t groups = length_ / radix;
    const int64_t apart = groups / span;
    for (int64_t block = 0; block < apart; ++block) {
      for (int64_t phase = 0; phase < span; ++phase) {
        const Complex* source = &points_[(block * span + phase) * vectors_];
        Complex* target = &spare_[(block * span * radix + phase) * vectors_];
        for (int64_t vector = 0; vector < vectors_; ++vector) {
          std::array<Complex, radix> terms;
          terms[0] = source[vector];
          for (int term = 1; term < radix; ++term) {
            const Complex& value = source[term * groups * vectors_ + vector];
            const int64_t root = term * phase * apart;
            terms[term] = value * root_reals_[root] + value.times_i() * root_imaginaries_[root];
          }
          butterfly<radix>(terms, target + vector, span * vectors_);
        }
      }
    }
  }

  template <int radix>
  void butterfly(const std::array<Complex, radix>& terms, Complex* results, int64_t apart) const {
    if constexpr (radix == 2) {
      results[0] = terms[0] + terms[1];
      results[apart] = terms[0] - terms[1];
    } else if constexpr (radix == 4) {
      const Complex turned = (terms[1] - terms[3]).times_i();
      results[0] = (terms[0] + terms[2]) + (terms[1] + terms[3]);
      results[apart] = (terms[0] - terms[2]) - turned;
      results[2 * apart] = (terms[0] + terms[2]) - (terms[1] + terms[3]);
      results[3 * apart] = (terms[0] - terms[2]) + turned;
    } else {
      // Opposite terms meet conjugate roots, as do opposite results.
      Complex total = terms[0];
      for (int result = 1; result <= radix / 2; ++result) {
        Complex even = terms[0];
        Complex odd{};
        for (int term = 1; term <= radix / 2; ++term) {
          const int64_t root = term * result % radix * (length_ / radix);
          even = even + (terms[term] + terms[radix - term]) * root_reals_[root];
          odd = odd + (terms[term] - terms[radix - term]) * root_imaginaries_[root];
        }
        total = total + (terms[result] + terms[radix - result]);
        results[result * apart] = even + odd.times_i();
        results[(radix - result) * apart] = even - odd.times_i();
      }
      results[0] = total;
    }
  }

  int64_t length_;
  const Real* root_reals_;
  const Real* root_imaginaries_;
  int64_t vectors_ = vectors_in_batch(length_);
  std::vector<Complex> points_ = std::vector<Complex>(length_ * vectors_);
  std::vector<Complex> spare_ = points_;
};

void transform_lines(const vx::Call& call, const Field& field, int axis, int64_t lines,
                     std::span<const int> radices, const Field& roots) {
  (call.output().type == VX_FLOAT32 ? Batch<float>::run : Batch<double>::run)(
      call, field, axis, lines, radices, roots);
}

}  // namespace
}  // namespace fourier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fourier {

HWY_EXPORT(transform_lines);

void transform_on_host(const vx::Call& call, const Field& field, int axis, int64_t lines,
                       std::span<const int> radices, const Field& roots) {
  HWY_DYNAMIC_DISPATCH(transform_lines)(call, field, axis, lines, radices, roots);
}

int64_t host_bytes(const Shape& shape, int axis, vx_type type, int64_t threads) {
  const int64_t bytes = batch_bytes(shape[axis]);
  const int64_t batches = vx::divide_up(size_of(shape) / shape[axis] * vx::type_bytes(type), bytes);
  return std::min(threads, batches) * 4 * bytes * shape[axis];
}

}  // namespace fourier
#endif
