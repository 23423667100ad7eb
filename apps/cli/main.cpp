#include <csignal>
#include <cstdio>

#include <fmt/core.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "command_line.hpp"
#include "restart.hpp"

namespace cli {
namespace {

constexpr size_t any_number = SIZE_MAX;
constexpr unsigned like_run = pipeline_options | run_options | resume_options;

constexpr std::array<Command, 15> commands = {{
    {"run", "FILE", 1, 1, "Runs a pipeline file.", like_run, nullptr, run},
    {"apply", "OP INPUT... OUTPUT [NAME=VALUE]...", 2, any_number,
     "Runs one operation, without a pipeline file.", run_options, nullptr, apply},
    {"check", "FILE", 1, 1, "Checks a pipeline and the headers of its inputs.", like_run, check},
    {"explain", "FILE", 1, 1, "Shows what would be fused, tiled and moved, and why.",
     like_run | explain_options, explain},
    {"bench", "FILE", 1, 1, "Times a pipeline, with its inputs and results on the device.",
     pipeline_options | bench_options, bench},
    {"convert", "IN OUT", 2, 2, "Copies an image to another format.", 0, convert},
    {"info", "FILE", 1, 1, "Describes an image.", 0, info},
    {"devices", "", 0, 0, "Lists the devices.", verbose_option, devices},
    {"env", "", 0, 0, "Describes the installation and the machine, for a bug report.", env_options,
     nullptr, env},
    {"ops", "[NAME]", 0, 1, "Lists the operations, or documents one.", 0, ops},
    {"formats", "", 0, 0, "Lists the file formats and their options.", 0, formats},
    {"schema", "", 0, 0, "Prints a JSON Schema of pipeline files, for editors.", 0, schema},
    {"plugin list", "", 0, 0, "Lists the plugins, and why any was skipped.", 0, plugin_list},
    {"plugin new", "NAME", 1, 1, "Writes a plugin's project into the new folder NAME.",
     template_options, plugin_new},
    {"plugin check", "FILE [NAME=VALUE]...", 1, any_number,
     "Tests a plugin, with these values for its parameters.", check_options, plugin_check},
}};

void print_overview(std::FILE* stream) {
  fmt::print(stream, "Usage: voxloom COMMAND [OPTION]...\n\n");
  for (const Command& command : commands) {
    fmt::print(stream, "  {:<14}{}\n", command.name, command.summary);
  }
  fmt::print(stream, "\n`voxloom COMMAND --help` lists a command's options.\n");
}

/// Removes the command's name, of one word or two. Empty if there are only options.
std::string take_name(Words& words) {
  const auto take = [&]() -> std::string {
    const auto word = words.begin() + static_cast<ptrdiff_t>(place_of_command(words));
    if (word == words.end()) {
      return "";
    }
    std::string taken = std::move(*word);
    words.erase(word);
    return taken;
  };
  const std::string first = take();
  const std::string second = first == "plugin" ? take() : "";
  return second.empty() ? first : first + " " + second;
}

ExitStatus dispatch(Words words) {
  if (!words.empty() && words[0] == "--version") {
    fmt::print("voxloom {}\n", voxloom::version());
    return all_done;
  }
  if (!words.empty() && words[0] == "help") {
    words[0] = "--help";
  }
  const std::string name = take_name(words);
  if (name.empty() || name == "plugin") {
    const bool asked = std::ranges::count(words, "--help") + std::ranges::count(words, "-h") > 0;
    print_overview(asked ? stdout : stderr);
    return asked ? all_done : wrong_usage;
  }
  const auto* command = std::ranges::find(commands, name, &Command::name);
  if (command == commands.end()) {
    fmt::print(stderr, "voxloom: '{}' is no command.\n\n", name);
    print_overview(stderr);
    return wrong_usage;
  }
  const auto line = parse_command_line(*command, words);
  if (!line) {
    return all_done;
  }
  if (command->run == nullptr) {
    return command->run_alone(*line);
  }
  // A plugin that calls exit(0) must not pass for success. Without a journal, nothing restarts.
  return with_restarts([&](const std::filesystem::path&) {
    return command->run(*line, voxloom::Context(line->options));
  });
}

}  // namespace
}  // namespace cli

int main(int count, char** words) {
  // Past a limit on file size, writing then fails with a message, and no draft is left behind.
  std::signal(SIGXFSZ, SIG_IGN);
#ifdef M_TRIM_THRESHOLD
  // The highest limits that glibc would come to by itself. Below them, each run's tables would be
  // handed back to the system and faulted in again.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
  try {
    const cli::ExitStatus status = cli::dispatch({words + 1, words + count});
    if (std::fflush(stdout) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
    }
    return status;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "voxloom: %s\n", error.what());
    const auto* ours = dynamic_cast<const voxloom::Error*>(&error);
    return ours != nullptr && ours->kind() == voxloom::Error::Kind::usage ? cli::wrong_usage
                                                                          : cli::something_failed;
  }
}
