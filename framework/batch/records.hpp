// What --resume goes by: a record of each finished item, in a hidden folder beside the outputs.
#pragma once

#include <voxloom/table.hpp>

#include "batch/targets.hpp"

namespace voxloom::host {

/// The steps and functions with their parameters filled in, on one line. Comments, layout, the
/// order of keys, devices and unused parameters leave no trace in it.
std::string resolved_text(const PipelineFile& file);

/// The record of one item. Any number of processes may keep those of different items.
class Record {
 public:
  /// Notes the inputs as they are now, so make it before they are read.
  Record(const PipelineFile& file, const Item& item, const std::vector<Target>& targets);

  /// The item's rows for each output, if it was finished with these steps and inputs, and its
  /// outputs are as it left them.
  [[nodiscard]] std::optional<std::vector<Table>> load() const;
  void save(const std::vector<Table>& tables) const;

 private:
  std::filesystem::path folder_;
  std::vector<std::filesystem::path> outputs_;
  std::string key_;
  std::string causes_;
};

}  // namespace voxloom::host
