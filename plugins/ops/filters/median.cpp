#include "filters.hpp"
#include "window.hpp"

namespace filters {

vx::Operation median() {
  return picking<COMBINE_MEDIAN>({.name = "median", .summary = "The middle value of a window."});
}

}  // namespace filters
