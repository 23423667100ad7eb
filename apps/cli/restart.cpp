#include "restart.hpp"

#include <atomic>
#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "interrupt.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;

/// Any other signal comes from outside, and is meant to end the run.
constexpr std::array crash_signals = {SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};

/// A file without a name, which goes away however the command ends. Empty if there can be none.
fs::path open_journal() {
  std::error_code ignored;
  int file = open(fs::temp_directory_path(ignored).c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  if (file < 0) {
    file = memfd_create("voxloom-journal", MFD_CLOEXEC);
  }
  const fs::path path = fmt::format("/proc/self/fd/{}", file);
  return access(path.c_str(), W_OK) == 0 ? path : "";
}

/// Holds back the signals that the parent waits for.
class HeldSignals {
 public:
  HeldSignals() {
    std::signal(SIGCHLD, SIG_DFL);  // If it was ignored, the child would leave no status.
    sigemptyset(&held_);
    sigaddset(&held_, SIGCHLD);
    for (const int number : stop_signals) {
      if (!is_ignored(number)) {
        sigaddset(&held_, number);
      }
    }
    sigprocmask(SIG_BLOCK, &held_, &before_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

  [[nodiscard]] int next() const { return sigwaitinfo(&held_, nullptr); }

 private:
  sigset_t held_{};
  sigset_t before_{};
};

struct Ending {
  int status = 0;
  /// The first signal that asked for a stop.
  int stop = 0;
};

/// A second request to stop ends the child at once.
Ending wait_for(pid_t child, const HeldSignals& signals) {
  Ending ending;
  while (waitpid(child, &ending.status, WNOHANG) == 0) {
    if (const int number = signals.next(); number > 0 && number != SIGCHLD) {
      kill(child, ending.stop == 0 ? number : SIGKILL);
      ending.stop = ending.stop == 0 ? number : ending.stop;
    }
  }
  return ending;
}

/// A library that calls exit() counts too.
bool is_crash(int status) {
  return WIFEXITED(status) || std::ranges::count(crash_signals, WTERMSIG(status)) > 0;
}

void report_crash(int status) {
  const char* clear_line = isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "";
  fmt::print(stderr, "{}voxloom: the run crashed ({})\n", clear_line,
             WIFEXITED(status) ? fmt::format("a plugin exited with status {}", WEXITSTATUS(status))
                               : strsignal(WTERMSIG(status)));
}

/// Ends this process as the signal ended the child, without a second core file.
void die_of(int number) {
  const rlimit no_core_file = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  std::signal(number, SIG_DFL);
  std::raise(number);
}

ExitStatus run_to_end(const std::function<ExitStatus()>& work, std::atomic<bool>& ended) {
  try {
    const ExitStatus status = work();
    ended = true;
    return status;
  } catch (...) {
    ended = true;
    throw;
  }
}

}  // namespace

ExitStatus with_restarts(const std::function<ExitStatus(const fs::path&)>& work) {
  const fs::path journal = open_journal();
  void* shared = mmap(nullptr, sizeof(std::atomic<bool>), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (journal.empty() || shared == MAP_FAILED) {
    return work("");
  }
  auto& ended = *new (shared) std::atomic<bool>(false);
  const pid_t parent = getpid();
  for (;;) {
    const uintmax_t noted = file_size(journal);
    std::optional<HeldSignals> signals(std::in_place);
    const pid_t child = fork();
    if (child < 0) {
      signals.reset();
      return work(journal);
    }
    if (child == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      if (getppid() != parent) {
        _exit(something_failed);
      }
      signals.reset();
      return run_to_end([&] { return work(journal); }, ended);
    }
    const auto [status, stop] = wait_for(child, *signals);
    signals.reset();
    if (ended && WIFEXITED(status)) {
      return static_cast<ExitStatus>(WEXITSTATUS(status));
    }
    if (stop != 0 || ended || !is_crash(status)) {
      die_of(stop != 0 ? stop : WTERMSIG(status));
      return something_failed;  // The first process of a container ignores its own signals.
    }
    report_crash(status);
    // Without news in the journal, the next process would crash in the same way.
    if (file_size(journal) == noted) {
      return something_failed;
    }
  }
}

}  // namespace cli
