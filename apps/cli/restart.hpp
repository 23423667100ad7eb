// Lets a batch outlive a crash in one of its items.
#pragma once

#include <functional>

#include "command_line.hpp"

namespace cli {

/// Runs `work` in a child process, and in another each time that one crashes. `journal` is for
/// BatchOptions. Parent and child both return, with the same status, and the parent passes the
/// signals that stop a run on to the child. Call it before any thread has started.
ExitStatus with_restarts(
    const std::function<ExitStatus(const std::filesystem::path& journal)>& work);

}  // namespace cli
