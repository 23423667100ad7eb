// The promises of vx_host.parallel_for, on every layer.
#include <voxloom/sdk/parallel.hpp>

#include "batch/runtime.hpp"
#include "workload.hpp"

namespace threads {
namespace {

class Contract : public testing::TestWithParam<std::string> {
 protected:
  const vx_host* host_with(int thread_count) {
    voxloom::Options options = layer_options(GetParam(), thread_count);
    options.threads = thread_count;
    options.plugin_paths = {VOXLOOM_BUILD_DIR "/lib/voxloom"};
    options.log = [](voxloom::LogLevel, const std::string&) {};
    return runtime_.emplace(options, 0).services().abi();
  }

 private:
  std::optional<voxloom::host::Runtime> runtime_;
};

INSTANTIATE_TEST_SUITE_P(On, Contract, testing::ValuesIn(layer_names()), support::selector_name);

/// Checks a loop whose tasks each run such a loop, `depth` deep.
void check_loop(const vx_host* host, int64_t count, int depth) {
  std::vector<std::atomic<int>> runs(count);
  std::vector<std::atomic<bool>> busy(vx::thread_count(host));
  vx::parallel_for(host, count, [&](int64_t index, int worker) {
    ASSERT_LT(worker, vx::thread_count(host));
    EXPECT_FALSE(busy[worker].exchange(true));
    std::this_thread::yield();
    if (depth > 0) {
      check_loop(host, count, depth - 1);
    }
    ++runs[index];
    busy[worker] = false;
  });
  EXPECT_EQ(std::count(runs.begin(), runs.end(), 1), count);
}

TEST_P(Contract, EachTaskRunsOnceWithAWorkerOfItsOwn) {
  for (const int thread_count : {1, 2, 5}) {
    const vx_host* host = host_with(thread_count);
    EXPECT_EQ(vx::thread_count(host), thread_count);
    for (const int64_t count : {0, 1, 3, 200}) {
      check_loop(host, count, 0);
    }
  }
}

TEST_P(Contract, LoopsNest) { check_loop(host_with(3), 6, 2); }

TEST_P(Contract, ManyThreadsStartLoopsAtOnce) {
  const vx_host* host = host_with(3);
  at_once(8, [&](int) {
    for (int round = 0; round < 5; ++round) {
      check_loop(host, 5, 1);
    }
  });
}

TEST_P(Contract, OneThreadMeansTheCaller) {
  const auto caller = std::this_thread::get_id();
  vx::parallel_for(host_with(1), 50,
                   [&](int64_t, int) { EXPECT_EQ(std::this_thread::get_id(), caller); });
}

TEST_P(Contract, TwoTasksRunAtOnce) {
  if (GetParam() == "tbb" && voxloom::host::available_processors() < 2) {
    GTEST_SKIP() << "oneTBB starts no more threads than there are processors";
  }
  std::latch both(2);
  std::array<std::thread::id, 2> ids;
  vx::parallel_for(host_with(2), 2, [&](int64_t index, int) {
    ids.at(index) = std::this_thread::get_id();
    both.arrive_and_wait();
  });
  EXPECT_NE(ids[0], ids[1]);
}

}  // namespace
}  // namespace threads
