// The commands, and what the user typed for one of them.
#pragma once

#include <optional>

#include <voxloom/voxloom.hpp>

namespace cli {

using Words = std::vector<std::string>;

enum ExitStatus { all_done = 0, something_failed = 1, wrong_usage = 2 };

struct CommandLine {
  Words arguments;
  voxloom::Options options;
  bool json = false;
  bool quiet = false;
  bool verbose = false;
  /// Each is "name=value".
  Words inputs;
  Words outputs;
  Words parameters;
  std::string manifest;
  voxloom::BatchOptions batch;
  std::string report;
  std::string trace;
  bool profile = false;
  int repeat = 10;
  std::string level = "stages";
  std::string html;
  std::string kind = "expression";
  std::string language = "c++";
  double timeout = 60;
  Words only;
  bool self_test = false;
};

/// Groups of options, beyond those that every command takes.
enum Takes : unsigned {
  pipeline_options = 1,
  run_options = 2,
  bench_options = 4,
  explain_options = 8,
  verbose_option = 16,
  resume_options = 32,
  template_options = 64,
  check_options = 128,
  env_options = 256
};

struct Command {
  const char* name;
  const char* arguments;
  size_t fewest_arguments;
  size_t most_arguments;
  const char* summary;
  unsigned takes;
  ExitStatus (*run)(const CommandLine&, const voxloom::Context&);
  /// In place of `run`, for a command that must outlive the failure of a context.
  ExitStatus (*run_alone)(const CommandLine&) = nullptr;
};

/// Options of every command may come before its name. The number of words if there is none.
size_t place_of_command(const Words& words);
/// Nothing if the user asked for help, which it has then printed.
std::optional<CommandLine> parse_command_line(const Command& command, const Words& words);

[[noreturn]] void usage_error(const std::string& message);

ExitStatus run(const CommandLine&);
ExitStatus apply(const CommandLine&);
ExitStatus check(const CommandLine&, const voxloom::Context&);
ExitStatus explain(const CommandLine&, const voxloom::Context&);
ExitStatus bench(const CommandLine&, const voxloom::Context&);
ExitStatus convert(const CommandLine&, const voxloom::Context&);
ExitStatus info(const CommandLine&, const voxloom::Context&);
ExitStatus devices(const CommandLine&, const voxloom::Context&);
ExitStatus env(const CommandLine&);
ExitStatus ops(const CommandLine&, const voxloom::Context&);
ExitStatus formats(const CommandLine&, const voxloom::Context&);
ExitStatus plugin_list(const CommandLine&, const voxloom::Context&);
ExitStatus plugin_new(const CommandLine&, const voxloom::Context&);
ExitStatus plugin_check(const CommandLine&, const voxloom::Context&);
ExitStatus schema(const CommandLine&, const voxloom::Context&);

}  // namespace cli
