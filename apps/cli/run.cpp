// The commands that go through a batch's items: run, apply and check.
#include <unistd.h>

#include "interrupt.hpp"
#include "timing.hpp"

namespace cli {
namespace {

using voxloom::ItemReport;
using voxloom::Report;

size_t failures_in(const Report& report) {
  return std::ranges::count(report.items, ItemReport::Status::failed, &ItemReport::status);
}

Json report_json(const Report& report) {
  constexpr std::array names = {"done", "skipped", "failed"};
  Json items = Json::array();
  for (const ItemReport& item : report.items) {
    Json inputs = Json::object();
    for (const auto& [name, path] : item.inputs) {
      inputs[name] = path.string();
    }
    items.push_back({{"inputs", inputs},
                     {"wildcards", item.wildcards},
                     {"status", names.at(static_cast<size_t>(item.status))},
                     {"error", item.error.empty() ? Json() : Json(item.error)},
                     {"device", item.device.empty() ? Json() : Json(item.device)},
                     {"seconds", item.seconds}});
  }
  return {{"items", items}, {"errors", report.errors}};
}

void print_failure(const ItemReport& item) {
  std::string subject;
  for (const auto& [name, value] : item.wildcards) {
    subject += fmt::format("{}{}={}", subject.empty() ? "" : " ", name, value);
  }
  if (item.status == ItemReport::Status::failed && item.error != "cancelled") {
    fmt::print(stderr, "voxloom: {}{}{}\n", subject, subject.empty() ? "" : ": ", item.error);
  }
}

/// A report or a trace must not take the place of what the run reads.
void check_side_file(const std::string& file, const CommandLine& line, const Report& report) {
  std::error_code ignored;
  const auto is_it = [&](const std::filesystem::path& other) {
    return std::filesystem::equivalent(file, other, ignored);
  };
  const auto reads_it = [&](const ItemReport& item) {
    return std::ranges::any_of(item.inputs, [&](const auto& input) { return is_it(input.second); });
  };
  if (is_it(line.arguments[0]) || std::ranges::any_of(report.items, reads_it)) {
    usage_error(fmt::format("writing {} would overwrite a file that the run reads", file));
  }
}

Report run_items(const CommandLine& line, const voxloom::Context& context,
                 const voxloom::Pipeline& pipeline) {
  const bool shows_progress = !line.quiet && isatty(STDERR_FILENO) != 0;
  const auto on_item = [&](const ItemReport& item, size_t ended, size_t total) {
    fmt::print(stderr, "{}", shows_progress ? "\r\033[K" : "");
    print_failure(item);
    if (shows_progress && ended < total) {
      fmt::print(stderr, "{} of {} items", ended, total);
    }
  };
  const Interrupt interrupt;
  return context.run_batch(pipeline,
                           {on_item, interrupt.token(), line.profile || !line.trace.empty()});
}

ExitStatus run_pipeline(const CommandLine& line, const voxloom::Context& context,
                        const voxloom::Pipeline& pipeline) {
  for (const std::string& file : {line.report, line.trace}) {
    if (std::error_code ignored; std::filesystem::is_regular_file(file, ignored)) {
      check_side_file(file, line, context.check(pipeline));
    }
  }
  const Report report = run_items(line, context, pipeline);
  for (const std::string& error : report.errors) {
    fmt::print(stderr, "voxloom: {}\n", error);
  }
  const size_t failures = failures_in(report);
  if (!line.quiet && report.items.size() > 1) {
    fmt::print(stderr, "{} of {} items done, {} failed\n", report.items.size() - failures,
               report.items.size(), failures);
  }
  if (!line.report.empty()) {
    write_text_file(line.report, json_text(report_json(report)));
  }
  if (!line.trace.empty()) {
    write_text_file(line.trace, json_text(trace_json(report.spans)));
  }
  if (line.json) {
    Json json = report_json(report);
    if (line.profile) {
      json["profile"] = profile_json(report.spans);
    }
    print_json(json);
  } else if (line.profile) {
    print_profile(report.spans);
  }
  Interrupt::pass_on();
  return failures == 0 && report.errors.empty() ? all_done : something_failed;
}

/// "sigma=2", but not "plate=3/image.tif" before the output.
bool is_setting(const std::string& word) {
  const size_t sign =
      word.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
  std::error_code ignored;
  return sign != 0 && sign != std::string::npos && word[sign] == '=' &&
         !std::filesystem::exists(word, ignored);
}

}  // namespace

ExitStatus run(const CommandLine& line, const voxloom::Context& context) {
  return run_pipeline(line, context, pipeline_from(line));
}

ExitStatus apply(const CommandLine& line, const voxloom::Context& context) {
  Words paths;
  voxloom::Parameters parameters;
  for (const std::string& word : std::span(line.arguments).subspan(1)) {
    if (!is_setting(word)) {
      paths.push_back(word);
    } else if (const auto setting = name_and_value(word, "a parameter");
               !parameters.insert(setting).second) {
      usage_error(fmt::format("'{}' is given twice", setting.first));
    }
  }
  if (paths.empty()) {
    usage_error("the output is missing from `voxloom apply OP INPUT... OUTPUT [NAME=VALUE]...`");
  }
  auto pipeline = voxloom::Pipeline::single(line.arguments[0], paths.size() - 1, parameters);
  for (size_t index = 0; index + 1 < paths.size(); ++index) {
    pipeline.set_input(fmt::format("input{}", index + 1), paths[index]);
  }
  return run_pipeline(line, context, pipeline.set_output("result", paths.back()));
}

ExitStatus check(const CommandLine& line, const voxloom::Context& context) {
  const Report report = context.check(pipeline_from(line));
  std::ranges::for_each(report.items, print_failure);
  const size_t failures = failures_in(report);
  if (line.json) {
    Json json = report_json(report);
    for (Json& item : json["items"]) {
      item["status"] = item["error"].is_null() ? "ready" : "failed";
    }
    print_json(json);
  } else if (!line.quiet) {
    fmt::print("{} of {} item{} ready\n", report.items.size() - failures, report.items.size(),
               report.items.size() == 1 ? "" : "s");
  }
  return failures == 0 ? all_done : something_failed;
}

}  // namespace cli
