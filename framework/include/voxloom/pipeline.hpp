#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <voxloom/error.hpp>

namespace voxloom {

namespace host {
struct Access;
struct PipelineFile;
}  // namespace host

/// Parameters by name, each written as in a pipeline file: {{"sigma", "{x: 2, y: 1}"}}.
using Parameters = std::map<std::string, std::string>;

/// A parsed pipeline. Its operations are checked when a context runs it.
class VOXLOOM_API Pipeline {
 public:
  /// Empty, for the three functions that add to it.
  Pipeline();
  /// Paths in the file are relative to it.
  static Pipeline load(const std::filesystem::path& file);
  /// Paths in the text are relative to the current folder.
  static Pipeline parse(const std::string& text);
  /// One step, with inputs named "input1", "input2" and so on, and the output "result".
  static Pipeline single(const std::string& operation, size_t input_count,
                         const Parameters& parameters = {});

  Pipeline& add_input(const std::string& name);
  /// `keys` has the operation's parameters and the step's own keys: {{"id", "sum"}, {"in", "[a,
  /// b]"}}.
  Pipeline& add_step(const std::string& operation, const Parameters& keys = {});
  /// Names a step whose result `run` gives back.
  Pipeline& add_output(const std::string& name);
  /// Does nothing if there is no such output.
  Pipeline& remove_output(const std::string& name);

  /// In their order. Without outputs, a run gives its last step.
  [[nodiscard]] std::vector<std::string> inputs() const;
  [[nodiscard]] std::vector<std::string> outputs() const;

  /// These take paths that are relative to the current folder, and may hold wildcards.
  Pipeline& set_input(const std::string& name, const std::string& path);
  Pipeline& set_output(const std::string& name, const std::string& path);
  /// A CSV or TSV file with a row for each item of a batch.
  Pipeline& set_manifest(const std::string& path);
  /// Replaces a value under `params`.
  Pipeline& set_parameter(const std::string& name, const std::string& value);

 private:
  friend struct host::Access;
  explicit Pipeline(std::shared_ptr<const host::PipelineFile> state) : state_(std::move(state)) {}

  std::shared_ptr<const host::PipelineFile> state_;
};

}  // namespace voxloom
