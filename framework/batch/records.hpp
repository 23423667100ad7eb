// What --resume goes by: a record of each finished item, in a hidden folder beside the outputs.
#pragma once

#include <voxloom/table.hpp>

#include "batch/targets.hpp"
#include "io/source_files.hpp"

namespace voxloom::host {

/// The steps and functions with their parameters filled in, on one line. Comments, layout, the
/// order of keys, devices and unused parameters leave no trace in it.
std::string resolved_text(const PipelineFile& file);

/// The record of one item. Any number of processes may keep those of different items.
class Record {
 public:
  /// Notes the inputs as they are now, so make it before they are read.
  Record(const PipelineFile& file, const Item& item, const std::vector<Target>& targets);

  /// Notes the other files that each input is read from, so call it before their pixels are read.
  void note_companions(const std::vector<Paths>& companions);

  /// The item's rows for each output, if it was finished with these steps and inputs, and its
  /// outputs are as it left them. The inputs' files then join `sources`.
  [[nodiscard]] std::optional<std::vector<Table>> load(SourceFiles& sources) const;
  /// The outputs are in place by now, so a failure is only a warning, and gives false.
  bool save(const Paths& written, const std::vector<Table>& tables, Services& services) const;

 private:
  /// Paths count from the records, so that a project's folder may move.
  [[nodiscard]] std::string relative(const std::filesystem::path& path) const;
  /// The files' paths and their present stamps.
  [[nodiscard]] std::string listing_of(const Paths& files) const;
  /// The files of a listing, if they are still as it says.
  [[nodiscard]] std::optional<Paths> unchanged_files(const std::string& listing) const;

  std::filesystem::path folder_;
  Paths inputs_;
  /// A listing for each input.
  std::vector<std::string> companions_;
  std::string key_;
  std::string causes_;
};

}  // namespace voxloom::host
