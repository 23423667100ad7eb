// One tile of a stage, with all that it reads and writes in place on its device.
#pragma once

#include <stop_token>

#include <voxloom/table.hpp>

#include "execute/bound_program.hpp"
#include "execute/guards.hpp"
#include "execute/progress.hpp"
#include "graph/bound_step.hpp"

namespace voxloom::host {

struct Tile {
  Lane& lane;
  vx_region region;
  std::stop_token stop;
  Progress& progress;
  /// Null unless the run guards memory.
  std::unique_ptr<Guards> guards{};
  /// For each input: an image's program, a scalar's number in `data[0]`, or a table.
  std::vector<BoundProgram> loads{};
  std::vector<const Table*> tables{};
  /// For each image output.
  std::vector<BoundProgram> stores{};
  std::vector<View> targets{};
};

/// What an operation's `run` has set for an output that is no image.
struct Summary {
  std::optional<vx_scalar> number;
  std::optional<Table> table;
};

/// Gives one summary for each output.
std::vector<Summary> call_run(const BoundStep& step, const Tile& tile, const std::string& state);
std::string call_partial(const BoundStep& step, const Tile& tile);
std::string call_merge(const BoundStep& step, const std::vector<std::string>& states,
                       bool complete);

}  // namespace voxloom::host
