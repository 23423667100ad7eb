// The plan of one segment of a tiled item, which every worker makes for itself.
#pragma once

#include "batch/runtime.hpp"
#include "cluster/item_folder.hpp"
#include "cluster/order.hpp"
#include "io/image_reader.hpp"
#include "io/shared_image.hpp"

namespace voxloom::host {

/// Tasks that may run at once, and all do the same.
struct Round {
  enum class Work {
    partial,    ///< the state of a tile
    merge,      ///< a group of states into one
    summarise,  ///< the scalars and tables of a volume
    compute,    ///< a tile of images
    finish,     ///< a share of a pass over a stored image
    discard,    ///< a share of an image that nothing reads any more
    deliver,    ///< an output that is not in its draft yet
  };

  Work work;
  std::string name;
  int64_t tasks = 1;
  /// The first four work on a stage, and the next two on a value.
  const Stage* stage = nullptr;
  ValueId value = 0;
  /// The states for each volume that the round before has left, or the parts of the pass.
  int64_t pieces = 0;
  uint32_t pass = 0;
};

/// The most states that one task merges.
inline constexpr int64_t states_per_merge = 64;

struct Segment {
  /// In round 0 it plans for this worker. Later it throws unless it arrives at that plan.
  Segment(const Order& order, const RoundId& id, Runtime& runtime, const DevicePointer& device);
  Segment(const Segment&) = delete;
  Segment& operator=(const Segment&) = delete;

  ItemFolder folder;
  std::vector<ReaderPointer> readers{};
  /// For each output.
  std::vector<std::filesystem::path> paths{};
  Paths drafts{};
  Plan plan{};
  /// Where each image but the inputs lies, if it is stored.
  std::map<ValueId, SharedImage> images{};
  /// The outputs whose tiles go straight into their drafts.
  std::set<size_t> written_in_place{};
  /// From round 1 on.
  std::vector<Round> rounds{};
  Schedule schedule{};
  /// This worker's, which may be more than the schedule's.
  int64_t own_memory = 0;
};

std::vector<Round> rounds_of(const Segment& segment, int64_t least_tasks);

}  // namespace voxloom::host
