// The records that measure.kernel leaves in its hash table, as the host reads them.
#pragma once

#include "moments.hpp"
#include "record.kernel"

namespace measurement {

/// How the kernel holds the sums of a pixel type.
struct Layout {
  vx_type type;
  /// The least magnitude is 2 to this power.
  int unit_exponent;
  int64_t sum_words;

  [[nodiscard]] int64_t record_words() const { return RECORD_SUMS + 4 * sum_words; }
};

Layout layout_for(vx_type type);

/// Appends an entry for each record, in the order of their labels.
void read_records(const vx::Call& call, const Layout& layout, std::span<const uint32_t> table,
                  std::vector<Moments>& found);

}  // namespace measurement
