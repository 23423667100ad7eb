// Runs checks in a child process, which a crash or a hang costs only one of them.
#pragma once

#include "child.hpp"

namespace cli {

/// A check throws this if it does not apply, and any other exception if it fails.
struct Inapplicable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Check {
  std::string name;
  std::function<void(const Announce&)> body;
};

struct Verdict {
  std::string check;
  /// "passed", "failed" or "skipped".
  std::string status;
  std::string message;
};

/// `list` runs in each child, and counts as a first check called `listing`.
void supervise(const std::string& listing, const std::function<std::vector<Check>()>& list,
               double timeout_seconds, const std::function<void(const Verdict&)>& on_verdict);

}  // namespace cli
