#include "child.hpp"

#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cli {
namespace {

/// Its status, unless it outlasts the wait, as a process that is stuck in a driver may.
std::optional<int> wait_briefly(pid_t id) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  int status = 0;
  while (waitpid(id, &status, WNOHANG) == 0) {
    if (std::chrono::steady_clock::now() > deadline) {
      return std::nullopt;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return status;
}

}  // namespace

Child::Child(const std::function<void(int pipe)>& body) {
  std::array<int, 2> ends{};
  std::fflush(nullptr);
  id_ = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (id_ < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  }
  if (id_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit no_core_file = {0, 0};
    setrlimit(RLIMIT_CORE, &no_core_file);
    dup2(STDERR_FILENO, STDOUT_FILENO);  // What a plugin prints must not spoil the results.
    body(ends[1]);
    std::fflush(nullptr);
    _exit(0);
  }
  close(ends[1]);
  pipe_ = ends[0];
}

Child::~Child() { close(pipe_); }

std::optional<Json> Child::next_event(double seconds) {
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

std::string Child::end(double seconds) const {
  const std::optional<int> status = hung_ ? std::nullopt : wait_briefly(id_);
  if (!status) {
    kill(id_, SIGKILL);
    wait_briefly(id_);
    return fmt::format("it hangs: no answer in {} s", seconds);
  }
  return WIFSIGNALED(*status)
             ? fmt::format("it crashed: {}", strsignal(WTERMSIG(*status)))
             : fmt::format("it ended the process, with status {}", WEXITSTATUS(*status));
}

void send(int pipe, const Json& event) {
  dprintf(pipe, "%s\n", event.dump(-1, ' ', false, Json::error_handler_t::replace).c_str());
}

Answer ask_child(double timeout_seconds, const std::function<Json(const Announce&)>& work) {
  Child child([&](int pipe) {
    try {
      send(pipe, {{"value", work([&](const auto& next) { send(pipe, {{"attempt", next}}); })}});
    } catch (const std::exception& error) {
      send(pipe, {{"failure", error.what()}});
    }
  });
  std::string attempt;
  std::optional<Json> event;
  while ((event = child.next_event(timeout_seconds)) && event->contains("attempt")) {
    attempt = event->at("attempt").get<std::string>() + ": ";
  }
  const std::string ending = child.end(timeout_seconds);
  if (event && event->contains("value")) {
    return {event->at("value")};
  }
  return {nullptr, attempt + (event ? event->value("failure", "") : ending)};
}

}  // namespace cli
