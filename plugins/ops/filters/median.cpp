#include "filters.hpp"
#include "window.hpp"

namespace filters {

void add_rank_filters(vx::Plugin& plugin) {
  plugin.add(picking<COMBINE_RANK>({.name = "median", .summary = "The middle value of a window."}));
  plugin.add(picking<COMBINE_RANK, percentile_window>(
      {.name = "percentile_filter",
       .summary = "The value at a percentile of a window.",
       .help = "As scipy.ndimage.percentile_filter: it picks a value, and does not interpolate.",
       .parameters = {{.name = "percentile",
                       .help = "0 is the least value, and 100 the greatest.",
                       .minimum = 0,
                       .maximum = 100}}}));
}

}  // namespace filters
