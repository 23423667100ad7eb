#include "command_line.hpp"

#include <charconv>
#include <iostream>

#include <boost/program_options.hpp>
#include <fmt/core.h>

namespace cli {
namespace {

namespace po = boost::program_options;

constexpr unsigned help_width = 100;

template <class T>
auto* value(T* target, const char* name) {
  return po::value(target)->value_name(name);
}

auto* when_given(const std::function<void()>& action) {
  return po::bool_switch()->notifier([action](bool given) {
    if (given) {
      action();
    }
  });
}

po::options_description common_options(CommandLine& line) {
  voxloom::Options& options = line.options;
  const auto set_memory = [&](const std::string& size) {
    options.memory = voxloom::parse_size(size);
  };
  const auto set_threads = [&](int threads) {
    if (threads < 1) {
      usage_error(fmt::format("--threads must be at least 1, not {}", threads));
    }
    options.threads = threads;
  };
  const auto set_paths = [&](const Words& paths) {
    options.plugin_paths.assign(paths.begin(), paths.end());
  };
  po::options_description group("Options of every command", help_width);
  auto add = group.add_options();
  add("device,d", value(&options.device, "SELECTOR"),
      "auto (default), cpu, gpu, a backend, vulkan:1, part of a name, uuid:..., all, or a list");
  add("no-fallback", when_given([&] { options.fallback = false; }),
      "a step that cannot run on the device is an error");
  add("no-fuse", when_given([&] { options.fuse = false; }), "run each step on its own");
  add("memory", po::value<std::string>()->value_name("SIZE")->notifier(set_memory),
      "working memory on each device, such as 64M or 2G");
  add("threads", po::value<int>()->value_name("N")->notifier(set_threads), "threads on the CPU");
  add("threading", value(&options.threading, "LAYER"),
      "where those threads come from: builtin (default), tbb or openmp");
  add("plugin-path", po::value<Words>()->value_name("DIR")->notifier(set_paths),
      "search this folder, or load this plugin, first");
  add("json", po::bool_switch(&line.json), "print the result as JSON");
  add("quiet,q", po::bool_switch(&line.quiet), "print no progress, summary or warning");
  add("help,h", "print this help");
  return group;
}

void set_shard(const std::string& text, voxloom::BatchOptions& batch) {
  const char* end = text.data() + text.size();
  const auto [slash, first] = std::from_chars(text.data(), end, batch.shard);
  if (first == std::errc() && slash != end && *slash == '/') {
    const auto [rest, second] = std::from_chars(slash + 1, end, batch.shard_count);
    if (second == std::errc() && rest == end && batch.shard < batch.shard_count) {
      return;
    }
  }
  usage_error(fmt::format("--shard needs I/N with I from 0 to N - 1, not '{}'", text));
}

/// The pipeline's folder if it has settings, or else the current one.
std::filesystem::path project_folder(const Command& command, const Words& arguments) {
  if ((command.takes & pipeline_options) != 0) {
    std::filesystem::path folder = std::filesystem::path(arguments[0]).parent_path();
    if (std::error_code ignored; !folder.empty() && exists(folder / ".voxloom.yaml", ignored)) {
      return folder;
    }
  }
  return ".";
}

po::options_description own_options(unsigned takes, CommandLine& line) {
  po::options_description group("Options", help_width);
  auto add = group.add_options();
  if ((takes & pipeline_options) != 0) {
    add("input,i", value(&line.inputs, "NAME=PATH"), "give an input's path");
    add("output,o", value(&line.outputs, "NAME=PATH"), "write a step's result to this path");
    add("param,p", value(&line.parameters, "NAME=VALUE"), "replace a value under `params`");
    add("manifest", value(&line.manifest, "FILE"), "take the items from a CSV or TSV file");
  }
  if ((takes & resume_options) != 0) {
    line.batch.record = true;
    add("resume", po::bool_switch(&line.batch.resume),
        "skip the items that are finished and unchanged");
    add("shard",
        po::value<std::string>()->value_name("I/N")->notifier(
            [&](const std::string& text) { set_shard(text, line.batch); }),
        "run every Nth item, from item I on; I counts from 0");
  }
  if ((takes & run_options) != 0) {
    add("fail-fast", po::bool_switch(&line.batch.fail_fast), "start no item after one has failed");
    add("report", value(&line.report, "FILE"),
        "write each item's status as JSON, or with thumbnails if FILE ends in .html");
    add("trace", value(&line.trace, "FILE"), "write a trace for Perfetto or chrome://tracing");
    add("profile", po::bool_switch(&line.profile), "print each stage's time and bandwidth");
  }
  if ((takes & bench_options) != 0) {
    add("repeat", value(&line.repeat, "N"), "timed runs after the first (default 10)");
  }
  if ((takes & explain_options) != 0) {
    add("level", value(&line.level, "LEVEL"), "stages (default), instructions or source");
    add("html", value(&line.html, "FILE")->implicit_value("-", ""),
        "write one page that draws the graph; without FILE, print it");
  }
  if ((takes & template_options) != 0) {
    add("kind", value(&line.kind, "KIND"),
        "expression (default), kernel, reduction, host, format or backend");
    add("language", value(&line.language, "LANGUAGE"), "c++ (default) or c");
  }
  if ((takes & check_options) != 0) {
    add("only", value(&line.only, "TEXT"),
        "run the checks whose names hold this; it may be repeated");
    add("timeout", value(&line.timeout, "SECONDS"),
        "after which one call counts as a hang (default 60)");
  }
  if ((takes & env_options) != 0) {
    line.timeout = 15;
    add("self-test", po::bool_switch(&line.self_test), "also check each device against the CPU");
    add("timeout", value(&line.timeout, "SECONDS"),
        "after which a silent driver or plugin counts as hanging (default 15)");
  }
  if ((takes & verbose_option) != 0) {
    add("verbose,v", po::bool_switch(&line.verbose),
        "print the threading layer and all that each driver reports");
  }
  return group;
}

}  // namespace

void usage_error(const std::string& message) {
  throw voxloom::Error(voxloom::Error::Kind::usage, message);
}

size_t place_of_command(const Words& words) {
  CommandLine unused;
  const po::options_description options = common_options(unused);
  size_t place = 0;
  while (place < words.size() && words[place].starts_with('-')) {
    const std::string& word = words[place];
    const auto* option = options.find_nothrow(word.substr(word.starts_with("--") ? 2 : 0), false);
    place += option != nullptr && option->semantic()->min_tokens() > 0 ? 2 : 1;
  }
  return std::min(place, words.size());
}

std::optional<CommandLine> parse_command_line(const Command& command, const Words& words) {
  CommandLine line;
  po::options_description all(help_width);
  if (command.takes != 0) {
    all.add(own_options(command.takes, line));
  }
  all.add(common_options(line));
  const std::string usage = fmt::format("voxloom {} {}", command.name, command.arguments);
  try {
    // An abbreviation that works today could become ambiguous with a later option.
    const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
    const auto parsed = po::command_line_parser(words).options(all).style(style).run();
    po::variables_map values;
    po::store(parsed, values);
    if (values.count("help") > 0) {
      std::cout << "Usage: " << usage << "\n\n" << command.summary << '\n' << all;
      return std::nullopt;
    }
    po::notify(values);
    line.arguments = po::collect_unrecognized(parsed.options, po::include_positional);
  } catch (const po::error& error) {
    usage_error(fmt::format("{}; see `voxloom {} --help`", error.what(), command.name));
  }
  if (!(line.timeout > 0)) {
    usage_error(fmt::format("--timeout must be above 0, not {}", line.timeout));
  }
  if (line.arguments.size() > command.most_arguments) {
    usage_error(fmt::format("'{}' is one argument too many for `{}`; quote paths with wildcards",
                            line.arguments[command.most_arguments], usage));
  }
  if (line.arguments.size() < command.fewest_arguments) {
    usage_error(fmt::format("an argument is missing from `{}`", usage));
  }
  line.options.project_folder = project_folder(command, line.arguments);
  if (line.quiet) {
    line.options.log = [](voxloom::LogLevel, const std::string&) {};
  }
  return line;
}

}  // namespace cli
