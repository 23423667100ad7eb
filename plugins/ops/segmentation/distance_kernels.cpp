#include "distance.hpp"
#include "distance_lines.kernel.h"
#include "distance_pack.kernel.h"
#include "distance_rows.kernel.h"
#include "distance_scan.kernel.h"
#include "distance_search.kernel.h"

namespace segmentation {
namespace {

constexpr int64_t reach = 32;

}  // namespace

void start_with_kernels(const vx::Call& call, const Lines& lines) {
  const int64_t row_words = vx::divide_up(lines.places, 32);
  const auto zeros = call.scratch<uint32_t>(row_words * lines.layers);
  const auto before = call.scratch<int32_t>(zeros.size());
  const auto after = call.scratch<int32_t>(zeros.size());
  call.launch(distance_pack_kernel, vx::line_grid(zeros.size()),
              {{"width", lines.places},
               {"row_words", row_words},
               {"words", zeros.size()},
               {"mask", vx::input()},
               {"zeros", zeros}});
  for (int64_t turn = 0; turn < row_words; turn += most_turns) {
    call.launch(distance_scan_kernel, vx::line_grid(lines.layers),
                {{"row_words", row_words},
                 {"rows", lines.layers},
                 {"first_turn", turn},
                 {"end_turn", std::min(turn + most_turns + 1, row_words)},
                 {"zeros", zeros},
                 {"before", before},
                 {"after", after}});
  }
  const int64_t quads = vx::divide_up(lines.places, 4) * lines.layers;
  call.launch(distance_rows_kernel, vx::line_grid(quads, 256),
              {{"width", lines.places},
               {"row_words", row_words},
               {"quads", quads},
               {"weight", lines.weight},
               {"zeros", zeros},
               {"before", before},
               {"after", after},
               {"target", vx::output()}});
}

void spread_with_kernels(const vx::Call& call, const Lines& lines) {
  const int64_t count = lines.stride * lines.layers;
  const bool is_short = lines.places <= reach;
  const auto distant = call.scratch<uint32_t>(count);
  distant.fill(0);
  const int64_t quads = vx::divide_up(lines.stride, 4);
  const auto settled = call.scratch<uint32_t>(quads * lines.layers);
  settled.fill(0);
  const auto search = [&](int64_t spacing) {
    // A group spans several places, whose threads then find each other's loads in the cache.
    call.launch(distance_search_kernel,
                {{quads, vx::divide_up(lines.places, spacing), lines.layers}, {8, 32, 1}},
                {{"spacing", spacing},
                 {"settled", settled},
                 {"stride", lines.stride},
                 {"places", lines.places},
                 {"weight", lines.weight},
                 {"reach", std::min(reach, lines.places - 1)},
                 {"certain", is_short ? std::numeric_limits<float>::infinity()
                                      : lines.weight * (reach * reach)},
                 {"source", vx::input()},
                 {"target", vx::output()},
                 {"distant", distant}});
  };
  if (is_short) {
    search(1);
    return;
  }
  search(reach);
  search(1);
  const auto sites = call.scratch<int32_t>(count * lines.places);
  const auto starts = call.scratch<int32_t>(count * lines.places);
  const auto progress = call.scratch<int32_t>(3 * count);
  progress.fill(0);
  // Each place is taken, dropped and given at most once.
  for (int64_t turns = 0; turns < 3 * lines.places; turns += most_turns) {
    call.launch(distance_lines_kernel, vx::line_grid(count),
                {{"stride", lines.stride},
                 {"places", lines.places},
                 {"lines", count},
                 {"weight", lines.weight},
                 {"turns", most_turns},
                 {"source", vx::input()},
                 {"target", vx::output()},
                 {"distant", distant},
                 {"sites", sites},
                 {"starts", starts},
                 {"progress", progress}});
  }
}

}  // namespace segmentation
