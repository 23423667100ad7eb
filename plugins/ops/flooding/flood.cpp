#include "flood.hpp"

#include "from_keys.kernel.h"
#include "jump.kernel.h"
#include "merge_regions.kernel.h"
#include "to_keys.kernel.h"

namespace flooding {
namespace {

enum Phase { start, high_word, low_word, choose, join };

}  // namespace

void Flood::launch(const vx_kernel& kernel, const vx::Bindings& bindings, int64_t threads) const {
  using vx::operator+;
  const vx_region& volume = call_.region();
  call_.launch(kernel, vx::line_grid(threads > 0 ? threads : count_),
               bindings + vx::Bindings{{"count", threads > 0 ? threads : count_},
                                       {"words", key_words(call_)},
                                       {"width", volume.extent[VX_X]},
                                       {"height", volume.extent[VX_Y]},
                                       {"depth", volume.extent[VX_Z]},
                                       {"reach", vx::neighbour_reach(call_)}});
}

Keys Flood::keys_of(uint32_t input, bool falling, const Keys* gates) const {
  Keys keys = call_.scratch<uint32_t>(key_words(call_) * count_);
  launch(to_keys_kernel, {{"Pixel", vx::type(call_.input().type)},
                          {"falling", falling ? 1 : 0},
                          {"gated", gates != nullptr ? 1 : 0},
                          {"source", vx::input(input)},
                          {"gates", gates != nullptr ? vx::Bound(*gates) : vx::Bound(flag_)},
                          {"keys", keys}});
  return keys;
}

void Flood::write_pixels(const Keys& keys) const {
  launch(from_keys_kernel,
         {{"Pixel", vx::type(call_.input().type)}, {"keys", keys}, {"target", vx::output()}});
}

void Flood::shorten(const vx::Scratch<int32_t>& links) const {
  const auto flag = call_.scratch<int32_t>(1);
  do {
    flag.fill(0);
    call_.launch(jump_kernel, vx::line_grid(count_),
                 {{"count", count_}, {"links", links}, {"flag", flag}});
  } while (flag.download()[0] != 0);
}

/// Each round at least halves the regions, however the paths wind.
Keys Flood::levels(Keys seeds, const Keys& ceilings) const {
  if (call_.native()) {
    flood_on_host(call_, seeds.data(), ceilings.data());
    return seeds;
  }
  Keys result = call_.scratch<uint32_t>(seeds.size());
  const Keys best = call_.scratch<uint32_t>(seeds.size());
  const auto links = call_.scratch<int32_t>(count_);
  const auto choices = call_.scratch<int32_t>(count_);
  const auto run = [&](int phase) {
    launch(merge_regions_kernel, {{"PHASE", phase},
                                  {"seeds", seeds},
                                  {"ceilings", ceilings},
                                  {"levels", result},
                                  {"links", links},
                                  {"best", best},
                                  {"choices", choices},
                                  {"flag", flag_}});
  };
  run(start);
  until_settled([&](const auto&) {
    best.fill(0);
    choices.fill(INT32_MAX);
    for (int phase = key_words(call_) == 2 ? high_word : low_word; phase <= join; ++phase) {
      run(phase);
    }
    shorten(links);
  });
  return result;
}

}  // namespace flooding
