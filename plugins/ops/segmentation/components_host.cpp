#include <bit>

#include "components.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "components_host.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace segmentation::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Word = uint64_t;
constexpr int64_t word_bits = 64;

/// `bytes` can be read up to a whole word.
Word packed(const uint8_t* bytes) {
  const hn::CappedTag<uint8_t, word_bits> d;
  Word word = 0;
  for (size_t first = 0; first < word_bits; first += hn::Lanes(d)) {
    Word part = 0;
    hn::StoreMaskBits(d, hn::Ne(hn::LoadU(d, bytes + first), hn::Zero(d)),
                      reinterpret_cast<uint8_t*>(&part));
    word |= part << first;
  }
  return word;
}

/// The bits of the voxels to the left and to the right of a word's own.
HWY_INLINE Word left_of(const Word* word) { return word[0] << 1 | word[-1] >> 63; }
HWY_INLINE Word right_of(const Word* word) { return word[0] >> 1 | word[1] << 63; }

class HostComponents : public Components {
 public:
  HostComponents(const vx::Call& call, int reach) : call_(call), reach_(reach) {
    pack();
    const int64_t runs = number_runs();
    forest_.emplace(call.scratch<uint32_t>(runs));
    parents_ = forest_->data();
    for (int64_t run = 0; run < runs; ++run) {
      parents_[run] = static_cast<uint32_t>(run);
    }
    for_rows(rows_, [&](int64_t first, int64_t last) { join_rows(first, last); });
    number_components();
  }

  std::vector<uint32_t> counts_before_rows() override { return counts_; }

  std::vector<uint32_t> labels_in(const Box& box) override {
    std::vector<uint32_t> labels;
    labels.reserve(box.voxels());
    for (int64_t line = 0; line < box.extent[VX_Y] * box.extent[VX_Z]; ++line) {
      const int64_t row = (box.start[VX_Z] + line / box.extent[VX_Y]) * height_ + box.start[VX_Y] +
                          line % box.extent[VX_Y];
      for (int64_t x = box.start[VX_X]; x < box.start[VX_X] + box.extent[VX_X]; ++x) {
        const int64_t word = word_at(row) + x / word_bits;
        const auto bit = static_cast<int>(x % word_bits);
        labels.push_back((bits_[word] >> bit & 1) != 0 ? parents_[run_at(word, bit)] : 0);
      }
    }
    return labels;
  }

  void write(const std::vector<uint32_t>& renamed) override {
    const auto writer = call_.writer<uint32_t>();
    for_rows(rows_, [&](int64_t first, int64_t last) {
      std::vector<uint32_t> spare(width_);
      for (int64_t row = first; row < last; ++row) {
        writer.write(row * width_, width_, spare.data(),
                     [&](uint32_t* labels) { paint(row, renamed, labels); });
      }
    });
  }

 private:
  template <class Body>
  void for_rows(int64_t rows, const Body& body) const {
    vx::parallel_ranges(call_.host(), rows, vx::divide_up(1 << 18, width_),
                        [&](int64_t first, int64_t last, int) {
                          call_.progress(static_cast<double>(first) / static_cast<double>(rows));
                          body(first, last);
                        });
  }

  /// Rows lie a word of zeros apart, and one whole row of zeros follows the last.
  [[nodiscard]] int64_t word_at(int64_t row) const { return 1 + row * (words_ + 1); }

  template <class T>
  void pack_rows(const vx::Reader<T>& reader, int64_t first, int64_t last) {
    std::vector<T> spare(width_);
    std::vector<uint8_t> set(words_ * word_bits);
    for (int64_t row = first; row < last; ++row) {
      const T* values = reader.read(row * width_, width_, spare.data());
      uint8_t* const bytes = set.data();
      for (int64_t x = 0, width = width_; x < width; ++x) {
        bytes[x] = values[x] != 0 ? 1 : 0;
      }
      for (int64_t word = 0; word < words_; ++word) {
        bits_[word_at(row) + word] = packed(bytes + word * word_bits);
      }
      bits_[word_at(row) + words_] = 0;
    }
  }

  void pack() {
    bits_[0] = 0;
    std::fill_n(bits_ + word_at(rows_), words_ + 1, 0);
    vx::with_type(call_.input().type, [&]<class T>(T) {
      const auto reader = call_.reader<T>();
      for_rows(rows_, [&](int64_t first, int64_t last) { pack_rows(reader, first, last); });
    });
  }

  [[nodiscard]] Word starts_in(int64_t word) const { return bits_[word] & ~left_of(bits_ + word); }

  /// The run that holds a set bit.
  [[nodiscard]] uint32_t run_at(int64_t word, int bit) const {
    return runs_before_[word] + hwy::PopCount(starts_in(word) << (63 - bit)) - 1;
  }

  int64_t number_runs() {
    int64_t runs = 0;
    for (int64_t word = 1; word <= word_at(rows_); ++word) {
      runs_before_[word] = static_cast<uint32_t>(runs);
      runs += static_cast<int64_t>(hwy::PopCount(starts_in(word)));
    }
    if (runs > std::numeric_limits<uint32_t>::max()) {
      throw vx::Error(VX_ERROR_UNSUPPORTED,
                      "the mask has more than 2^32 runs; lower --memory, so that it is tiled");
    }
    return runs;
  }

  [[nodiscard]] std::atomic_ref<uint32_t> parent(uint32_t run) const {
    return std::atomic_ref(parents_[run]);
  }

  /// Halves the path on its way (Tarjan and van Leeuwen, 1984).
  uint32_t root_of(uint32_t run) {
    for (uint32_t above; (above = parent(run).load(std::memory_order_relaxed)) != run;) {
      const uint32_t higher = parent(above).load(std::memory_order_relaxed);
      if (higher != above) {
        parent(run).store(higher, std::memory_order_relaxed);
      }
      run = higher;
    }
    return run;
  }

  /// The earlier root stays one, so that a component's root is its first run.
  void unite(uint32_t a, uint32_t b) {
    while ((a = root_of(a)) != (b = root_of(b))) {
      uint32_t later = std::max(a, b);
      if (parent(later).compare_exchange_weak(later, std::min(a, b), std::memory_order_relaxed)) {
        return;
      }
    }
  }

  /// Joins each run at one of `contacts` with the run `step` voxels along x in the word `other`.
  void join(int64_t word, int64_t other, Word contacts, int step) {
    for (; contacts != 0; contacts &= contacts - 1) {
      const int bit = std::countr_zero(contacts);
      unite(run_at(word, bit), run_at(other + ((bit + step) >> 6), (bit + step) & 63));
    }
  }

  /// Only where a contact begins: further along, it would join the same two runs.
  void join_words(int64_t word, int64_t other, Word straight, Word diagonal) {
    const Word* own = bits_ + word;
    const Word* theirs = bits_ + other;
    join(word, other, straight & *theirs & ~(left_of(own) & left_of(theirs)), 0);
    diagonal &= ~*theirs;
    if (diagonal != 0) {
      join(word, other, diagonal & left_of(theirs) & ~left_of(own), -1);
      join(word, other, diagonal & right_of(theirs) & ~right_of(own), 1);
    }
  }

  void join_rows(int64_t first, int64_t last) {
    for (int64_t row = first; row < last; ++row) {
      const auto start = [&](int64_t dy, int64_t dz) {
        const int64_t y = row % height_ + dy;
        const int64_t other = row + dy + dz * height_;
        return word_at(y < 0 || y >= height_ || other < 0 ? rows_ : other);
      };
      const std::array<int64_t, 6> starts = {start(0, 0),   start(-1, 0), start(0, -1),
                                             start(-1, -1), start(1, 0),  start(1, -1)};
      for (int64_t index = 0; index < words_; ++index) {
        if (bits_[starts[0] + index] != 0) {
          join_neighbours(starts, index);
        }
      }
    }
  }

  /// A contact is left out if a voxel that touches both sides more closely is set.
  void join_neighbours(std::array<int64_t, 6> words, int64_t index) {
    for (int64_t& word : words) {
      word += index;
    }
    const auto [word, up, back, back_up, down, back_down] = words;
    const Word own = bits_[word];
    const Word diagonal = reach_ >= 2 ? own : 0;
    join_words(word, up, own, diagonal);
    join_words(word, back, own & ~(bits_[up] & bits_[back_up]), diagonal);
    for (const auto& [beside, other] : {std::pair(up, back_up), {down, back_down}}) {
      const Word alone = diagonal & ~bits_[back] & ~bits_[beside];
      if (alone != 0) {
        join_words(word, other, alone, reach_ >= 3 ? alone : 0);
      }
    }
  }

  /// A parent comes before its children, so one pass replaces each with its label.
  void number_components() {
    uint32_t count = 0;
    for (int64_t row = 0; row < rows_; ++row) {
      counts_.push_back(count);
      for (uint32_t run = runs_before_[word_at(row)]; run < runs_before_[word_at(row + 1)]; ++run) {
        parents_[run] = parents_[run] == run ? ++count : parents_[parents_[run]];
      }
    }
    counts_.push_back(count);
  }

  void paint(int64_t row, const std::vector<uint32_t>& renamed, uint32_t* labels) const {
    std::fill_n(labels, width_, 0);
    const uint32_t* run = parents_ + runs_before_[word_at(row)];
    int64_t start = -1;
    for (int64_t index = 0; index <= words_; ++index) {
      const Word* word = bits_ + word_at(row) + index;
      for (Word changes = *word ^ left_of(word); changes != 0; changes &= changes - 1) {
        const int64_t x = index * word_bits + std::countr_zero(changes);
        if (start >= 0) {
          fill(labels + start, x - start, renamed.empty() ? *run : renamed[*run]);
          ++run;
        }
        start = start < 0 ? x : -1;
      }
    }
  }

  static HWY_INLINE void fill(uint32_t* labels, int64_t count, uint32_t label) {
    const hn::ScalableTag<uint32_t> d;
    const auto lanes = static_cast<int64_t>(hn::Lanes(d));
    for (; count > lanes; count -= lanes, labels += lanes) {
      hn::StoreU(hn::Set(d, label), d, labels);
    }
    hn::SafeFillN(count, label, d, labels);
  }

  const vx::Call& call_;
  int reach_;
  int64_t width_ = call_.region().extent[VX_X];
  int64_t height_ = call_.region().extent[VX_Y];
  int64_t rows_ = height_ * call_.region().extent[VX_Z];
  int64_t words_ = vx::divide_up(width_, word_bits);
  vx::Scratch<Word> bit_memory_ = call_.scratch<Word>(word_at(rows_ + 1));
  vx::Scratch<uint32_t> run_memory_ = call_.scratch<uint32_t>(word_at(rows_ + 1));
  Word* bits_ = bit_memory_.data();
  uint32_t* runs_before_ = run_memory_.data();
  std::optional<vx::Scratch<uint32_t>> forest_;
  uint32_t* parents_ = nullptr;
  std::vector<uint32_t> counts_;
};

Components* find_components(const vx::Call& call, int reach) {
  return new HostComponents(call, reach);
}

}  // namespace
}  // namespace segmentation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace segmentation {

HWY_EXPORT(find_components);

std::unique_ptr<Components> components_on_host(const vx::Call& call, int reach) {
  return std::unique_ptr<Components>(HWY_DYNAMIC_DISPATCH(find_components)(call, reach));
}

}  // namespace segmentation
#endif
