// Runs a rank network on the CPU, with a vector's lanes along x.
#pragma once

#include "rank_network.hpp"

namespace filters {

/// Distances in bytes from a row to its neighbours along y and z.
struct Pitches {
  int64_t row;
  int64_t plane;
};

class NetworkRows {
 public:
  enum Area : uint8_t { keys, slots, results };
  struct Place {
    int32_t offset;
    Area area;
  };
  enum class Action : uint8_t { exchange, lesser, greater, unless_nan };
  struct Instruction {
    Action action;
    Place first;
    Place second;
    Place target;
    /// Where an exchange leaves the greater key.
    Place other_target;
  };

  /// Keys are unsigned integers of `key_bytes`.
  NetworkRows(const RankNetwork& network, int64_t key_bytes, const Pitches& of_keys,
              const Pitches& of_results);

  /// The memory that `run` needs, aligned to 64 bytes.
  [[nodiscard]] int64_t slot_bytes() const { return slot_bytes_; }
  /// Makes `count` results in each row of the network's tile. Rows are as for pick_row.
  void run(const void* first_centre, void* slot_memory, void* first_result, int64_t count) const;

 private:
  std::vector<Instruction> instructions_;
  int64_t key_bytes_;
  int64_t slot_bytes_ = 0;
};

}  // namespace filters
