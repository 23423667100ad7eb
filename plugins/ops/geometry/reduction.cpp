#include "reduction.hpp"

#include "reduce.kernel.h"

namespace geometry {

void Reduction::launch(const vx::Call& call, const vx::Bound& source,
                       const vx::Bound& target) const {
  const auto carried = call.scratch<std::byte>(carried_bytes(call.device()));
  const auto places = call.scratch<int32_t>(carried_places(call.device()));
  const auto unused = call.scratch<double>(1);
  const int64_t chunk = per_launch(call.device());
  for (int64_t begin = 0; begin < window; begin += chunk) {
    call.launch(reduce_kernel, vx::line_grid(count()),
                {{"Pixel", vx::type(type())},
                 {"mode", static_cast<int>(mode)},
                 {"count", count()},
                 {"stride", stride()},
                 {"window", window},
                 {"begin", begin},
                 {"end", std::min(begin + chunk, window)},
                 {"source", source},
                 {"target", mode == Mode::argmax ? unused : target},
                 {"places", mode == Mode::argmax ? target : unused},
                 {"carried", carried},
                 {"carried_places", places}});
  }
}

}  // namespace geometry
