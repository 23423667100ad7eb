// A long batch keeps nothing of an item but its line of the report and the rows that it gathers.
#include <malloc.h>

#include "plate.hpp"

namespace faults {
namespace {

struct Holdings {
  int64_t heap_bytes = 0;
  int64_t open_files = 0;
  int64_t mappings = 0;
};

Holdings holdings() {
  const struct mallinfo2 heap = mallinfo2();
  return {static_cast<int64_t>(heap.uordblks + heap.hblkhd),
          std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}),
          std::ranges::count(read_file("/proc/self/maps"), '\n')};
}

TEST(LongBatch, TenThousandItemsHoldNoMoreThanOneThousand) {
  constexpr size_t total = 10000;
  const TemporaryFolder folder;
  const voxloom::Context context({.device = "cpu", .threads = 2});
  context.write(context.apply("phantom", {}, {{"size", "[48, 32]"}}), folder / "one.tif");
  std::filesystem::create_directory(folder / "in");
  for (size_t index = 0; index < total; ++index) {
    create_hard_link(folder / "one.tif", folder / ("in/" + std::to_string(index) + ".tif"));
  }
  write_file(folder / "p.yaml",
             "inputs: {a: 'in/{well}.tif'}\n"
             "steps: [{op: gaussian, sigma: 1}, {op: threshold_otsu}, {id: cells, op: label}]\n"
             "outputs: {cells: 'out/{well}.tif'}");
  // The items in flight hold more at some moments than at others, so the least of many counts.
  Holdings early = {INT64_MAX, INT64_MAX, INT64_MAX};
  Holdings late = early;
  const auto note = [&](const voxloom::ItemReport&, size_t ended, size_t) {
    if (ended / 100 == 9 || ended / 100 == 98) {
      Holdings& least = ended < total / 2 ? early : late;
      const Holdings now = holdings();
      least = {std::min(least.heap_bytes, now.heap_bytes),
               std::min(least.open_files, now.open_files), std::min(least.mappings, now.mappings)};
    }
  };
  const voxloom::Report report =
      context.run_batch(voxloom::Pipeline::load(folder / "p.yaml"),
                        {.on_item = note, .record = true, .journal = folder / "journal"});
  EXPECT_EQ(std::ranges::count(report.items, "", &voxloom::ItemReport::error), total);
  // The smallest allocation for each item would come to 285 KB.
  EXPECT_LT(late.heap_bytes - early.heap_bytes, 250'000);
  EXPECT_LE(late.open_files, early.open_files + 3);
  EXPECT_LE(late.mappings, early.mappings + 20);
}

}  // namespace
}  // namespace faults
