// A scheduler in one process, which takes every liberty that the contract gives it.
#pragma once

#include <random>

#include <voxloom/cluster.hpp>

#include "support/devices.hpp"
#include "support/files.hpp"
#include "support/volume.hpp"

namespace cluster {

using namespace support;
using namespace voxloom;
using testing::HasSubstr;
using testing::IsEmpty;

/// Runs the tasks that may start in any order and on any worker, some twice and some again later.
class Scheduler {
 public:
  explicit Scheduler(const Options& options)
      : workers{Worker(Context(options)), Worker(Context(options))} {}

  Report run(Coordinator coordinator) {
    while (run_some(coordinator)) {
    }
    return coordinator.finish();
  }

  /// False if there was no task.
  bool run_some(Coordinator& coordinator) {
    std::vector<Task> tasks;
    while (const auto task = coordinator.next()) {
      tasks.push_back(*task);
    }
    std::ranges::shuffle(tasks, random_);
    for (const Task& task : tasks) {
      ++counts[task.name];
      const std::string reply = any_worker().run(task.bytes);
      ended.push_back(task);
      if (random_() % 8 == 0) {
        coordinator.end(task, any_worker().run(task.bytes));
      }
      coordinator.end(task, reply);
      if (const Task& late = ended[random_() % ended.size()]; random_() % 8 == 0) {
        std::ignore = any_worker().run(late.bytes);
      }
    }
    return !tasks.empty();
  }

  std::vector<Worker> workers;
  /// By name.
  std::map<std::string, int> counts;
  std::vector<Task> ended;

 private:
  const Worker& any_worker() { return workers[random_() % workers.size()]; }

  std::mt19937 random_{1};
};

/// The bytes of each file below a folder, and nothing for each folder.
inline std::map<std::string, std::string> files_in(const std::filesystem::path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    files[entry.path().lexically_relative(folder)] = entry.is_directory() ? "" : read_file(entry);
  }
  return files;
}

class OnCluster : public testing::Test {
 protected:
  /// Its outputs go below `$out`, which is a folder of that name.
  [[nodiscard]] Pipeline pipeline(const std::string& text, const std::string& out) const {
    write_file(folder_ / "p.yaml", "params: {out: x}\n" + text);
    return Pipeline::load(folder_ / "p.yaml").set_parameter("out", out);
  }
  void expect_the_files_of_a_local_run(const std::string& text) const {
    std::ignore = context_.run_batch(pipeline(text, "local"));
    const auto expected = files_in(folder_ / "local");
    const auto actual = files_in(folder_ / "cluster");
    EXPECT_FALSE(expected.empty());
    EXPECT_EQ(actual.size(), expected.size());
    for (const auto& [name, bytes] : expected) {
      EXPECT_TRUE(actual.contains(name) && actual.at(name) == bytes) << name;
    }
  }

  TemporaryFolder folder_;
  Context context_{{.device = "cpu"}};
};

}  // namespace cluster
