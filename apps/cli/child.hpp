// Work in a child process, whose crash or hang the command survives.
#pragma once

#include <sys/types.h>

#include "printing.hpp"

namespace cli {

/// The work says what it is about to try. That restarts the clock, and names a failure.
using Announce = std::function<void(const std::string& attempt)>;

/// It reports events, each a line of JSON.
class Child {
 public:
  /// It runs `body` with the writing end of a pipe.
  explicit Child(const std::function<void(int pipe)>& body);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Nothing once the child has ended, or has been silent for too long.
  std::optional<Json> next_event(double seconds);
  /// Ends it, and says how it went.
  [[nodiscard]] std::string end(double seconds) const;

 private:
  pid_t id_ = 0;
  int pipe_ = -1;
  bool hung_ = false;
  std::string pending_;
};

void send(int pipe, const Json& event);

struct Answer {
  Json value{};
  /// Empty if the work gave its value.
  std::string failure{};
};

Answer ask_child(double timeout_seconds, const std::function<Json(const Announce&)>& work);

}  // namespace cli
