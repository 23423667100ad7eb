// Pipelines drawn from a seed, the same on every machine.
#pragma once

#include "support/volume.hpp"

namespace planner {

struct RandomPipeline {
  /// Its inputs and outputs have no paths.
  std::string text;
  voxloom::Inputs inputs;
  std::vector<std::string> image_outputs;
  std::vector<std::string> table_outputs;
};

RandomPipeline random_pipeline(uint32_t seed);

/// `usual`, unless VOXLOOM_TEST_SEEDS asks for a longer search.
int seed_count(int usual);

}  // namespace planner
