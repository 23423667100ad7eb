#include "execute/summaries.hpp"

#include "image/table_data.hpp"
#include "plan/regions.hpp"

namespace voxloom::host {
namespace {

/// The leading columns of a volume's rows.
Columns volume_keys(const vx_image_info& info, int64_t volume) {
  Columns keys;
  if (vx::has_axis(info, VX_T)) {
    const int64_t time_point = volume / info.shape[VX_C];
    keys.push_back({"t", Table::Numbers{static_cast<double>(time_point)}});
  }
  if (vx::has_axis(info, VX_C)) {
    keys.push_back({"c", Table::Numbers{static_cast<double>(volume % info.shape[VX_C])}});
  }
  return keys;
}

}  // namespace

bool needs_state(const Stage& stage) {
  const bool alone =
      stage.tile_count == 1 && stage.makes_images() && stage.has(VX_OPERATION_FINISHES_ALONE);
  return stage.tiling() == VX_TILING_MERGE && !alone;
}

void StateMerger::add(std::string state) {
  constexpr size_t group = 16;
  const std::lock_guard lock(mutex_);
  for (size_t level = 0;; ++level) {
    levels_.resize(std::max(levels_.size(), level + 1));
    levels_[level].push_back(std::move(state));
    if (levels_[level].size() < group) {
      return;
    }
    state = call_merge(step_, std::exchange(levels_[level], {}), false);
  }
}

std::string StateMerger::merged(bool complete) {
  std::vector<std::string> states;
  for (auto& level : std::exchange(levels_, {})) {
    std::ranges::move(level, std::back_inserter(states));
  }
  return call_merge(step_, states, complete);
}

void keep_summaries(Values& values, const Stage& stage,
                    const std::function<std::vector<Summary>(int64_t volume)>& summaries_of) {
  const Plan& plan = values.plan();
  std::vector<TableStack> tables(stage.outputs.size());
  for (int64_t index = 0; index < volume_count(stage); ++index) {
    std::vector<Summary> summaries = summaries_of(index);
    for (size_t port = 0; port < summaries.size(); ++port) {
      const ValueId output = stage.outputs[port];
      if (summaries[port].number) {
        values[output].numbers.push_back(*summaries[port].number);
      } else if (summaries[port].table) {
        const bool spans = stage.has(VX_OPERATION_ALL_AXES);
        tables[port].append(spans ? Columns() : volume_keys(plan.info(output), index),
                            std::move(*summaries[port].table));
      } else {
        fail(Kind::plugin, "{} did not set its output '{}'", stage.step->operation().name,
             stage.step->operation().outputs[port].name);
      }
    }
  }
  for (size_t port = 0; port < tables.size(); ++port) {
    values[stage.outputs[port]].table = tables[port].take();
  }
}

Outcome outcome_of(const Symbol& symbol, RunValue value) {
  if (symbol.kind != VX_VALUE_SCALAR) {
    return {value.stores.empty() ? nullptr : value.stores.front(), std::move(value.table)};
  }
  TableStack stack;
  for (size_t index = 0; index < value.numbers.size(); ++index) {
    const Table::Numbers number = {vx::value_of<double>(value.numbers[index])};
    stack.append(volume_keys(symbol.info, static_cast<int64_t>(index)), Table({{"value", number}}));
  }
  return {nullptr, stack.take()};
}

}  // namespace voxloom::host
