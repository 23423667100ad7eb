// Runs a plan.
#pragma once

#include "execute/values.hpp"

namespace voxloom::host {

/// A store for each input that the plan reads, and for each output whose home is its file.
using GivenStores = std::map<ValueId, StorePointer>;

/// An image's store, or else a table. Scalars become a table with the column "value".
struct Outcome {
  StorePointer image;
  Table table;
};

/// One outcome for each output of the graph. Work that fills an image may still be queued.
std::vector<Outcome> execute(const Plan& plan, GivenStores given, const RunSettings& settings);

}  // namespace voxloom::host
