// Flooding: each voxel's level is the best, over paths from anywhere, of the least among the seed
// at the path's start and the ceilings along it. Reconstruction and the watershed both rest on it.
#pragma once

#include <voxloom/sdk/connectivity.hpp>
#include <voxloom/sdk/passes.hpp>
#include <voxloom/sdk/plugin.hpp>

namespace flooding {

/// Pixels as unsigned numbers in the same order, of one or two words each.
using Keys = vx::Scratch<uint32_t>;

inline int64_t key_words(const vx::Step& step) {
  return vx::type_bytes(step.input().type) == 8 ? 2 : 1;
}

/// The work of one call, whose first input gives the type of the pixels.
class Flood {
 public:
  explicit Flood(const vx::Call& call)
      : call_(call), count_(vx::element_count(call.region())), flag_(call.scratch<int32_t>(1)) {}

  [[nodiscard]] int64_t count() const { return count_; }

  /// NaN, and a voxel whose gate is 0, get the lowest key.
  [[nodiscard]] Keys keys_of(uint32_t input, bool falling = false,
                             const Keys* gates = nullptr) const;
  void write_pixels(const Keys& keys) const;
  [[nodiscard]] Keys levels(Keys seeds, const Keys& ceilings) const;
  /// Points each link at the end of its chain.
  void shorten(const vx::Scratch<int32_t>& links) const;

  /// With `count` and the scalars of keys.kernel.
  void launch(const vx_kernel& kernel, const vx::Bindings& bindings, int64_t threads = 0) const;
  /// Repeats `work` until it leaves the flag down.
  template <class Work>
  void until_settled(const Work& work) const {
    do {
      call_.progress(0);
      flag_.fill(0);
      work(flag_);
    } while (flag_.download()[0] != 0);
  }

 private:
  const vx::Call& call_;
  int64_t count_;
  vx::Scratch<int32_t> flag_;
};

/// Turns the seeds into levels.
void flood_on_host(const vx::Call& call, uint32_t* seeds, const uint32_t* ceilings);
/// Counts the steps from each voxel to the way out of its plateau.
void cross_plateaus_on_host(const vx::Call& call, const uint32_t* levels, int32_t* steps);

void add_reconstruction(vx::Plugin& plugin);
void add_watershed(vx::Plugin& plugin);

}  // namespace flooding
