// The values of one run of a plan, and the computing of a tile from them.
#pragma once

#include "execute/store.hpp"
#include "execute/tile.hpp"
#include "execute/trace.hpp"
#include "plan/plan.hpp"

namespace voxloom::host {

struct RunSettings {
  std::filesystem::path scratch_folder{};
  std::stop_token stop{};
  /// May be null.
  Trace* trace = nullptr;
  std::function<void(double)> on_progress{};
};

struct RunValue {
  /// An image's home, and then whole copies of it on other devices.
  std::vector<StorePointer> stores{};
  /// A scalar's number for each volume.
  std::vector<vx_scalar> numbers{};
  Table table{};
};

/// While the tiles of a stage run, many threads may use it.
class Values {
 public:
  Values(const Plan& plan, RunSettings settings)
      : plan_(plan),
        settings_(std::move(settings)),
        progress_(settings_.on_progress, plan.stages.size()),
        values_(plan.graph.values.size()) {}

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const RunSettings& settings() const { return settings_; }
  Progress& progress() { return progress_; }
  RunValue& operator[](ValueId value) { return values_[value]; }

  /// Brings a whole image to a device, unless it is there.
  void bring(ValueId value, Device& device);

  /// Computes a region of a stage's images, and puts them in their homes.
  void compute(const Stage& stage, const vx_region& region, const std::string& state, Lane& lane);
  std::string partial(const Stage& stage, const vx_region& region, Lane& lane);
  /// Runs a stage that makes scalars and tables.
  std::vector<Summary> summarise(const Stage& stage, const vx_region& volume,
                                 const std::string& state, Lane& lane);

 private:
  using Fetched = std::vector<std::pair<ValueId, View>>;
  enum class Needs { nothing, inputs, inputs_and_targets };

  Tile prepare(const Stage& stage, const vx_region& region, Needs needs, Lane& lane);
  BoundProgram bind(const Program& program, const vx_region& region, Fetched& fetched, Lane& lane);
  [[nodiscard]] vx_scalar number_at(ValueId value, const vx_region& region) const;
  /// The region may reach past the image, which then repeats.
  View fetch(ValueId value, const vx_region& region, Lane& lane);
  View target_for(ValueId value, const vx_region& region, Lane& lane);
  std::vector<View> make_images(const Stage& stage, const vx_region& region,
                                const std::string& state, Lane& lane);
  void time_work(const Stage& stage, const Tile& tile, const std::function<void()>& work);
  void time_move(ValueId value, const char* kind, const vx_region& region, Lane& lane,
                 const std::function<void()>& work);

  const Plan& plan_;
  RunSettings settings_;
  Progress progress_;
  std::vector<RunValue> values_;
};

}  // namespace voxloom::host
