#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <stop_token>
#include <string>
#include <variant>
#include <vector>

#include <voxloom/catalogue.hpp>
#include <voxloom/device.hpp>
#include <voxloom/explanation.hpp>
#include <voxloom/function.hpp>
#include <voxloom/image.hpp>
#include <voxloom/pipeline.hpp>
#include <voxloom/report.hpp>
#include <voxloom/run_options.hpp>
#include <voxloom/table.hpp>

namespace voxloom {

namespace host {
class RecentRuns;
class Runtime;
}  // namespace host

VOXLOOM_API std::string version();

/// Reads "64M", "1.5G" and the like, in powers of 1024.
VOXLOOM_API int64_t parse_size(const std::string& text);

enum class LogLevel { debug, info, warning };

/// The embedding program's own threads.
struct Executor {
  /// The most tasks that it runs at once.
  int workers = 0;
  /// Calls `task` once for each index below `count`, on any threads, and returns or throws only
  /// when no call is running. Many threads may call it at once, but none from inside a task.
  std::function<void(int count, const std::function<void(int index)>& task)> parallel_for{};
};

struct ThreadingInfo {
  /// "custom" for an Executor.
  std::string layer;
  int threads = 0;
  /// The choices for Options::threading.
  std::vector<std::string> available;
};

/// What is left empty or zero comes from the variable named beside it, then from the settings
/// files, and then from the default.
struct Options {
  /// A selector. VOXLOOM_DEVICE; "auto".
  std::string device{};
  /// Folders or single plugins, searched before VOXLOOM_PLUGIN_PATH and the folder beside the
  /// library.
  std::vector<std::filesystem::path> plugin_paths{};
  /// VOXLOOM_THREADS; one for each processor that the process may use.
  int threads = 0;
  /// The threading layer: "builtin", "tbb" or "openmp". VOXLOOM_THREADING; "builtin".
  std::string threading{};
  /// If given, it replaces the threading layer, and its workers are the default and the limit of
  /// `threads`.
  Executor executor{};
  /// Bytes of working memory on each device, past which steps run in tiles. VOXLOOM_MEMORY; most of
  /// the device's memory.
  int64_t memory = 0;
  /// For values that fit no memory. VOXLOOM_SCRATCH_DIR; the first output's folder, or else the
  /// system's temporary one.
  std::filesystem::path scratch_folder{};
  /// For compiled kernels. VOXLOOM_CACHE_DIR; voxloom/ in the user's cache folder.
  std::filesystem::path cache_folder{};
  /// Where to look for the project's settings file, .voxloom.yaml.
  std::filesystem::path project_folder{};
  /// Whether a step that the device cannot run moves to the CPU, rather than being an error.
  bool fallback = true;
  /// Whether expressions fuse with each other and with their neighbours.
  bool fuse = true;
  /// Called by one thread at a time, and must not use the context. By default, warnings go to
  /// stderr.
  std::function<void(LogLevel, const std::string&)> log{};
  /// Whether an operation that writes outside its memory is an error. It is for tests, and slow.
  bool guard_memory = false;
  /// Whether `plugin_paths` is all that is searched.
  bool only_plugin_paths = false;
};

struct Setting {
  /// Its key in the settings files.
  std::string name;
  std::string value;
  /// "option", a variable's name, a settings file's path, or "default".
  std::string origin;
};

/// What a context would use, with a "plugin_path" for each place that it would search. It loads no
/// plugin.
VOXLOOM_API std::vector<Setting> effective_settings(const Options& options);

struct BatchOptions {
  /// Called by one thread at a time, as each item ends.
  std::function<void(const ItemReport& item, size_t ended, size_t total)> on_item{};
  /// Once a stop is requested, the items that have not ended fail, and no table is gathered.
  std::stop_token stop{};
  /// Whether the report gets spans.
  bool trace = false;
  /// Whether finished items are recorded beside the outputs, and whether those that are recorded
  /// and unchanged are skipped.
  bool record = false;
  bool resume = false;
  /// Whether no item starts after one has failed.
  bool fail_fast = false;
  /// Runs every `shard_count`th item from the item `shard` on. Several shards gather no table.
  size_t shard = 0;
  size_t shard_count = 1;
  /// Files that the caller will write, such as a report. They are refused as an output would be.
  std::vector<std::filesystem::path> other_outputs{};
  /// If given, it gets the pictures of each item that is done or skipped, by its place in the
  /// report. Several threads may call it at once.
  std::function<void(size_t item, const std::vector<Thumbnail>&)> on_thumbnails{};
  /// A new or empty file in which the batch notes its course. If the process crashes, the same call
  /// in another goes on from there, and fails the item that was the cause.
  std::filesystem::path journal{};
};

using Value = std::variant<Image, Table>;
using Inputs = std::map<std::string, Image>;
using Results = std::map<std::string, Value>;

/// Plugins, devices and threads. Making one loads nothing but its threading layer and touches no
/// driver. Many threads may use one at once, and copies share it. A forked child may use it too,
/// without the devices whose drivers the parent had started.
class VOXLOOM_API Context {
 public:
  explicit Context(const Options& options = {});

  /// Every device of every backend that starts.
  [[nodiscard]] std::vector<Device> devices() const;
  /// Why each of the other backends is absent, by its name.
  [[nodiscard]] std::map<std::string, std::string> absent_backends() const;
  /// What a selector picks; for "auto", what it picks for a large job.
  [[nodiscard]] Device device(const std::string& selector) const;
  /// Sets the device for later calls. Images move to it when they are next used.
  void select_device(const std::string& selector);
  [[nodiscard]] ThreadingInfo threading() const;

  [[nodiscard]] std::vector<OperationInfo> operations() const;
  [[nodiscard]] OperationInfo operation(const std::string& name) const;
  [[nodiscard]] std::vector<PluginInfo> plugins() const;
  [[nodiscard]] std::vector<FormatInfo> formats() const;
  /// Makes the function an operation of this context and its copies. It replaces an earlier
  /// function of that name, but no plugin's operation.
  void define(const std::string& name, Function function);

  /// Reads the header alone.
  [[nodiscard]] ImageInfo describe(const std::filesystem::path& file) const;
  [[nodiscard]] Image read(const std::filesystem::path& file) const;
  /// The extension picks the format. The file appears whole or not at all.
  void write(const Value& value, const std::filesystem::path& file) const;
  /// Copies an image from one file to another, which must not be the same.
  void convert(const std::filesystem::path& from, const std::filesystem::path& to) const;

  /// Runs one operation. An image result stays on the device.
  [[nodiscard]] Value apply(const std::string& operation, const std::vector<Image>& inputs,
                            const Parameters& parameters = {}) const;
  /// Runs a pipeline once and writes no file. Inputs that are not given are read from their paths.
  /// The results are the pipeline's outputs or, if it has none, its last step.
  [[nodiscard]] Results run(const Pipeline& pipeline, const Inputs& inputs = {},
                            const RunOptions& options = {}) const;
  /// Checks a pipeline for such inputs, and computes nothing. `regions` is as in RunOptions.
  [[nodiscard]] Outline outline(const Pipeline& pipeline,
                                const std::map<std::string, ImageInfo>& inputs,
                                const Regions& regions = {}) const;

  /// Runs each item from file to file. A wrong pipeline throws before any work; an item that fails
  /// writes nothing, and the rest go on.
  [[nodiscard]] Report run_batch(const Pipeline& pipeline, const BatchOptions& options = {}) const;
  /// Checks what run_batch would, from the files' headers, and computes nothing.
  [[nodiscard]] Report check(const Pipeline& pipeline) const;
  /// The plan for the first item.
  [[nodiscard]] Explanation explain(const Pipeline& pipeline) const;
  /// The plan that `run` would follow. It computes only the tables on which shapes depend.
  [[nodiscard]] Explanation explain(const Pipeline& pipeline, const Inputs& inputs,
                                    const RunOptions& options = {}) const;
  /// Times the first item, with its inputs already on the device and its results left there.
  [[nodiscard]] Benchmark bench(const Pipeline& pipeline, int repeats) const;

 private:
  friend struct host::Access;

  std::shared_ptr<host::Runtime> runtime_;
  std::shared_ptr<host::RecentRuns> recent_runs_;
};

}  // namespace voxloom
