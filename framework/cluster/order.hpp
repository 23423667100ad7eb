// What the coordinator tells all workers once, through the run's folder.
#pragma once

#include <voxloom/cluster.hpp>

#include "batch/targets.hpp"
#include "io/source_files.hpp"

namespace voxloom::host {

struct Order {
  /// Throws if the folder cannot be seen from here.
  static Order load(const std::filesystem::path& folder);
  /// Into `folder`.
  void save() const;

  /// The owner of the workers' drafts, so that the coordinator finds those of the killed.
  [[nodiscard]] std::string owner() const { return folder.filename(); }

  std::filesystem::path folder;
  PipelineFile file{};
  std::vector<Item> items{};
  std::vector<Target> targets{};
  SourceFiles sources{};
  bool record = false;
  bool tiles = false;
  int64_t least_tiles = 1;
  int64_t memory = 0;
};

}  // namespace voxloom::host
