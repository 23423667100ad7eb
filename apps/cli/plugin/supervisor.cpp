// The child writes a line of JSON for each event: {check}, {attempt}, {status, message} or {end}.
#include "plugin/supervisor.hpp"

#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cli {
namespace {

class Child {
 public:
  /// It runs `body` with the writing end of a pipe.
  explicit Child(const std::function<void(int pipe)>& body) {
    std::array<int, 2> ends{};
    std::fflush(nullptr);
    id_ = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
    if (id_ < 0) {
      throw std::system_error(errno, std::generic_category(), "cannot start a process");
    }
    if (id_ == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      dup2(STDERR_FILENO, STDOUT_FILENO);  // What a plugin prints must not spoil the results.
      body(ends[1]);
      std::fflush(nullptr);
      _exit(0);
    }
    close(ends[1]);
    pipe_ = ends[0];
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { close(pipe_); }

  /// Nothing once the child has ended, or has been silent for too long.
  std::optional<Json> next_event(double seconds) {
    while (pending_.find('\n') == std::string::npos) {
      pollfd waiting = {pipe_, POLLIN, 0};
      hung_ = poll(&waiting, 1, static_cast<int>(std::min(seconds, 1e6) * 1000)) == 0;
      std::array<char, 4096> bytes{};
      const ssize_t count = hung_ ? 0 : read(pipe_, bytes.data(), bytes.size());
      if (count <= 0) {
        return std::nullopt;
      }
      pending_.append(bytes.data(), count);
    }
    const size_t end = pending_.find('\n');
    Json event = Json::parse(pending_.substr(0, end));
    pending_.erase(0, end + 1);
    return event;
  }

  /// Ends it, and says how it went.
  [[nodiscard]] std::string end(double seconds) const {
    if (hung_) {
      kill(id_, SIGKILL);
    }
    int status = 0;
    waitpid(id_, &status, 0);
    if (hung_) {
      return fmt::format("it hangs: no answer in {} s", seconds);
    }
    return WIFSIGNALED(status)
               ? fmt::format("it crashed: {}", strsignal(WTERMSIG(status)))
               : fmt::format("it ended the process, with status {}", WEXITSTATUS(status));
  }

 private:
  pid_t id_ = 0;
  int pipe_ = -1;
  bool hung_ = false;
  std::string pending_;
};

void send(int pipe, const Json& event) {
  dprintf(pipe, "%s\n", event.dump(-1, ' ', false, Json::error_handler_t::replace).c_str());
}

void run_check(int pipe, const Check& check) {
  send(pipe, {{"check", check.name}});
  try {
    check.body([&](const std::string& attempt) { send(pipe, {{"attempt", attempt}}); });
    send(pipe, {{"status", "passed"}, {"message", ""}});
  } catch (const Inapplicable& reason) {
    send(pipe, {{"status", "skipped"}, {"message", reason.what()}});
  } catch (const std::exception& error) {
    send(pipe, {{"status", "failed"}, {"message", error.what()}});
  }
}

}  // namespace

void supervise(const std::string& listing, const std::function<std::vector<Check>()>& list,
               double timeout_seconds, const std::function<void(const Verdict&)>& on_verdict) {
  size_t judged = 0;
  for (bool goes_on = true; goes_on;) {
    Child child([&](int pipe) {
      std::vector<Check> checks;
      run_check(pipe, {listing, [&](const Announce&) { checks = list(); }});
      for (size_t index = std::max<size_t>(judged, 1) - 1; index < checks.size(); ++index) {
        run_check(pipe, checks[index]);
      }
      send(pipe, {{"end", true}});
    });
    std::string check = listing;
    std::string attempt;
    const auto judge = [&](const std::string& status, const std::string& message) {
      if (check != listing || judged == 0 || status == "failed") {
        on_verdict({check, status,
                    status == "failed" && !attempt.empty() ? fmt::format("{}: {}", attempt, message)
                                                           : message});
        ++judged;
      }
    };
    while (const std::optional<Json> event = child.next_event(timeout_seconds)) {
      if (event->contains("status")) {
        judge(event->at("status"), event->at("message"));
      }
      check = event->value("check", check);
      attempt = event->value("attempt", "");
      goes_on = !event->contains("end");
    }
    if (const std::string ending = child.end(timeout_seconds); goes_on) {
      judge("failed", ending);
      goes_on = check != listing;
    }
  }
}

}  // namespace cli
