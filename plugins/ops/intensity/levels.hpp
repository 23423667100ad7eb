// Ways to split a histogram. Each gives the last bin of the lower class, and of equally good ones
// the first. Bins are equally wide.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace intensity {

using Histogram = std::span<const uint64_t>;

double otsu_split(Histogram counts);
double yen_split(Histogram counts);
double triangle_split(Histogram counts);
/// It may lie between two bins. `start` is where the least value lies, in bins.
double li_split(Histogram counts, double start, double tolerance);
/// Ascending: one fewer than `classes`, or than the bins that are not empty.
std::vector<int64_t> multi_otsu_splits(Histogram counts, int classes);

}  // namespace intensity
