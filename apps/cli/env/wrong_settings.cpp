// Finds the wrong settings by taking all sources away, and putting them back one at a time.
#include <cstdlib>

#include "env/sections.hpp"

namespace cli {
namespace {

/// Each call takes a source of settings away, or puts it back.
using Toggle = std::function<void()>;

template <class Value>
Toggle toggle_option(Value& option) {
  return [&option, other = Value()]() mutable { std::swap(option, other); };
}

Toggle toggle_variable(const char* name, std::optional<std::string> other = std::nullopt) {
  return [name, other = std::move(other)]() mutable {
    const char* value = std::getenv(name);
    const auto before = value != nullptr ? std::optional<std::string>(value) : std::nullopt;
    if (other) {
      setenv(name, other->c_str(), 1);
    } else {
      unsetenv(name);
    }
    other = before;
  };
}

std::string failure_with(voxloom::Options options, double timeout_seconds) {
  const Answer answer = ask_child(timeout_seconds, [&](const Announce&) {
    const size_t count = voxloom::effective_settings(options).size();
    options.plugin_paths.clear();
    options.only_plugin_paths = true;
    options.threading = "builtin";
    const voxloom::Context context(options);
    return Json(count);
  });
  return answer.failure;
}

}  // namespace

Words set_aside_wrong_settings(voxloom::Options& options, double timeout_seconds) {
  if (failure_with(options, timeout_seconds).empty()) {
    return {};
  }
  // In the order of precedence. No user's settings lie under /dev/null.
  const std::array sources = {toggle_option(options.threads),
                              toggle_option(options.memory),
                              toggle_variable("VOXLOOM_THREADS"),
                              toggle_variable("VOXLOOM_MEMORY"),
                              toggle_variable("VOXLOOM_MASK_FEATURES"),
                              toggle_option(options.project_folder),
                              toggle_variable("XDG_CONFIG_HOME", "/dev/null")};
  for (const Toggle& take_away : sources) {
    take_away();
  }
  // What fails even now is no setting's fault.
  const std::string anyway = failure_with(options, timeout_seconds);
  Words problems;
  for (const Toggle& toggle : sources) {
    toggle();
    const std::string failure = failure_with(options, timeout_seconds);
    if (!failure.empty() && failure != anyway) {
      problems.push_back("nothing can run with this setting, so the report leaves it out: " +
                         failure);
      toggle();
    }
  }
  return problems;
}

}  // namespace cli
