// What runs where, in which pieces, and where each value is kept.
#pragma once

#include <set>

#include "device/device_list.hpp"
#include "graph/graph.hpp"

namespace voxloom::host {

using Extent = std::array<int64_t, VX_AXIS_COUNT>;
using DeviceBytes = std::map<DevicePointer, int64_t>;

/// What computes as one unit: an expression, or an operation with expressions fused into it.
struct Stage {
  /// The ids of the pipeline's steps that it computes, in whole or in part.
  Names steps;
  /// The same, with the parts of composites.
  Names parts;
  Position position;
  DevicePointer device;
  /// Null for an expression.
  std::shared_ptr<const BoundStep> step;
  /// An expression's program, or one for each input of the operation.
  std::vector<Program> loads{};
  /// One for each image that the operation makes.
  std::vector<Program> stores{};
  std::vector<ValueId> outputs{};
  /// Why it is on its device, and why its result is not fused.
  Names notes{};
  /// Whether a step names its device, so that no other may take its tiles.
  bool pinned = false;

  /// What it computes of its image outputs, or else summarises of its first input.
  vx_region domain{};
  Extent tile{};
  /// Tiles in each volume.
  int64_t tile_count = 1;
  /// What a tile takes on the device, besides the values that are kept there.
  int64_t tile_bytes = 0;
  /// Tiles in flight on each device, and the other devices that take some.
  int lanes = 1;
  Devices sharers{};
  /// Values that are copied whole to its device before it, and values that no later stage reads.
  std::vector<ValueId> arrivals{};
  std::vector<ValueId> last_reads{};

  [[nodiscard]] std::set<ValueId> reads() const;
  [[nodiscard]] uint32_t tiling() const;
  [[nodiscard]] bool has(uint32_t flag) const { return step && step->operation().has(flag); }
  [[nodiscard]] bool makes_images() const { return !step || !stores.empty(); }
  /// Whether each tile is read once for a state, and again to make its images from that.
  [[nodiscard]] bool reads_twice() const { return tiling() == VX_TILING_MERGE && makes_images(); }
};

/// The stages that make and read a value, by their indices.
struct Links {
  size_t producer = 0;
  std::set<size_t> readers{};
};

struct Home {
  enum class Place {
    memory,     ///< whole, on `device`
    file,       ///< in the input or output file, a region at a time
    scratch,    ///< in a temporary file
    transient,  ///< nowhere: each tile of its one reader computes the part that it needs
  };

  Place place = Place::memory;
  DevicePointer device{};
};

struct Plan {
  Graph graph;
  DevicePointer host;
  /// Whether each tile's results are made in memory of their own, between guards.
  bool guards_memory = false;
  std::vector<Stage> stages{};
  /// One for each value of the graph.
  std::vector<Home> homes{};
  /// Likewise. A pass that changes the stages keeps these up with `link` and `unlink`.
  std::vector<Links> links{};
  /// For each image, the part that is computed or given: all of it, unless only a part is wanted.
  std::vector<vx_region> parts{};
  DeviceBytes peak_bytes{};
  /// Steps that were left out, and why.
  Names notes{};
  /// Only in a plan for many processes: for each image, the unit in which it would be stored.
  std::vector<Extent> blocks{};

  [[nodiscard]] const vx_image_info& info(ValueId value) const { return graph.values[value].info; }
  [[nodiscard]] bool is_image(ValueId value) const {
    return graph.values[value].kind == VX_VALUE_IMAGE;
  }
  [[nodiscard]] bool is_input(ValueId value) const { return value < graph.input_count; }
  [[nodiscard]] bool is_output(ValueId value) const;
  [[nodiscard]] bool is_transient(const Stage& stage) const {
    return homes[stage.outputs[0]].place == Home::Place::transient;
  }
  /// Zero for scalars and tables.
  [[nodiscard]] int64_t bytes(ValueId value) const;
  [[nodiscard]] const Stage& producer(ValueId value) const { return stages[links[value].producer]; }
  [[nodiscard]] const std::set<size_t>& readers(ValueId value) const {
    return links[value].readers;
  }

  void link(size_t stage);
  void unlink(size_t stage);
  void link_all();
};

/// Where a pipeline's input lies, or its output goes.
struct Endpoint {
  /// Else it is in memory.
  bool file = false;
  /// Whether the file's format reads or writes regions.
  bool regions = false;
  /// For an input in a device's memory.
  DevicePointer device{};
  /// The part of an input that is given, or of an output that is wanted.
  std::optional<vx_region> part{};
};

struct PlanRequest {
  /// The first runs the steps that name no device. Those identical to it share its tiles.
  Devices devices;
  bool fallback = true;
  bool fuse = true;
  bool guards_memory = false;
  std::vector<Endpoint> inputs{};
  std::vector<Endpoint> outputs{};
  /// For devices that have turned out to have less than their budget.
  DeviceBytes limits{};
};

/// The stages and the parts alone, without homes and tiles.
Plan outline_plan(Graph graph, const PlanRequest& request, DeviceList& devices);
/// Throws if a step cannot run on its device, or cannot be made to fit.
Plan make_plan(Graph graph, const PlanRequest& request, DeviceList& devices);

/// The voxels times the steps of a graph.
double work_of(const Graph& graph);

}  // namespace voxloom::host
