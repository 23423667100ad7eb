#pragma once

#include <voxloom/sdk/plugin.hpp>

namespace labels {

inline vx::Port labels_port() {
  return {"labels", "Whole numbers up to 4294967295; 0 is background."};
}

/// Ids, each with the value that its voxels get.
using Mapping = std::vector<std::pair<uint32_t, double>>;

/// Writes each voxel's value from the mapping, or else `otherwise`.
void look_up(const vx::Call& call, Mapping mapping, double otherwise = 0);

/// Completes an operation over labels and a table, whose `run` calls look_up.
vx::Operation looking_up(vx::Operation operation);

void add_check(vx::Plugin& plugin);
void add_lookups(vx::Plugin& plugin);
void add_selections(vx::Plugin& plugin);
void add_object_operations(vx::Plugin& plugin);

}  // namespace labels
