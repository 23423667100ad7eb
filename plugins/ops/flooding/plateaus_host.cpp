// The native twin of plateaus.kernel: a breadth-first search from each plateau's ways out.
#include <deque>

#include "flood.hpp"
#include "neighbours.hpp"
#include "steps.kernel"

namespace flooding {
namespace {

template <class Key>
void search(const vx::Call& call, const Key* levels, int32_t* steps) {
  const Neighbours neighbours(call);
  std::deque<uint32_t> queue;
  for (int64_t index = 0, count = vx::element_count(call.region()); index < count; ++index) {
    if (index % 65536 == 0) {
      call.progress(0.5);
    }
    if (steps[index] == UNREACHED) {
      bool is_by_exit = false;
      neighbours.visit(index, [&](int64_t other) {
        is_by_exit |= steps[other] == 0 && levels[other] == levels[index];
      });
      if (is_by_exit) {
        steps[index] = 1;
        queue.push_back(index);
      }
    }
  }
  for (int64_t turn = 0; !queue.empty(); queue.pop_front()) {
    if (++turn % 65536 == 0) {
      call.progress(0.5);
    }
    const uint32_t index = queue.front();
    neighbours.visit(index, [&](int64_t other) {
      if (steps[other] == UNREACHED && levels[other] == levels[index]) {
        steps[other] = steps[index] + 1;
        queue.push_back(other);
      }
    });
  }
}

}  // namespace

void cross_plateaus_on_host(const vx::Call& call, const uint32_t* levels, int32_t* steps) {
  if (key_words(call) == 1) {
    search(call, levels, steps);
  } else {
    search(call, reinterpret_cast<const uint64_t*>(levels), steps);
  }
}

}  // namespace flooding
