// Running a batch in other processes. A scheduler of the caller's carries tasks from a Coordinator
// to Workers, and their replies back. Pixels travel only through files, so all must see the same
// files under the same paths.
#pragma once

#include <optional>

#include <voxloom/context.hpp>

namespace voxloom {

namespace host {
class Dispatch;
class TaskRunner;
}  // namespace host

struct ClusterOptions {
  /// Whether tasks are the tiles of one item after another, rather than whole items. The workers
  /// then need identical devices.
  bool tiles = false;
  /// A stage is cut into at least so many tiles, as far as that costs little.
  int64_t least_tiles = 1;
  /// The least working memory of any worker. By default, tiles suit the one that plans them.
  int64_t memory = 0;
  /// Where the run keeps a hidden folder, with the images between stages. By default, the first
  /// output's folder.
  std::filesystem::path shared_folder{};
};

struct Task {
  /// For people. The tasks that do the same to different data share it.
  std::string name;
  /// A few hundred bytes, for a worker of the same version.
  std::string bytes;
};

/// Does what Context::run_batch does, except that it hands the work out. It opens no device but the
/// CPU. One thread at a time may use it, and BatchOptions' functions are called on that thread.
class VOXLOOM_API Coordinator {
 public:
  /// Throws what run_batch would, as far as that does not depend on the device.
  Coordinator(const Context& context, const Pipeline& pipeline, const BatchOptions& batch = {},
              const ClusterOptions& options = {});

  /// A task that may start now. If there is none and none is out, it is time to call `finish`.
  [[nodiscard]] std::optional<Task> next();
  /// Takes a worker's reply. A second reply to a task is ignored.
  void end(const Task& task, const std::string& reply);
  /// Lets the task's item fail, because no worker could reply.
  void give_up(const Task& task, const std::string& reason);
  /// Gathers the tables and removes the hidden folders. Items that have not ended count as
  /// cancelled; stop their workers first.
  Report finish();

 private:
  Context context_;
  std::shared_ptr<host::Dispatch> dispatch_;
};

/// Runs tasks on a context's device. Many threads may use one at once; a task waits until the
/// context's working memory has room for it.
class VOXLOOM_API Worker {
 public:
  /// Once a stop is requested, tasks fail as cancelled.
  explicit Worker(const Context& context, std::stop_token stop = {});

  /// Takes Task::bytes, and gives the reply, which also tells of a failure. A task may be killed at
  /// any moment, and may run any number of times, also at once or late.
  [[nodiscard]] std::string run(const std::string& task) const;

 private:
  Context context_;
  std::shared_ptr<host::TaskRunner> runner_;
};

/// For a process of the same version, in which its paths will lead to the same files.
VOXLOOM_API std::string pack_pipeline(const Pipeline& pipeline);
VOXLOOM_API Pipeline unpack_pipeline(const std::string& bytes);

}  // namespace voxloom
