// The commands that go through a batch's items: run, apply and check.
#include <strings.h>

#include "arguments.hpp"
#include "interrupt.hpp"
#include "progress.hpp"
#include "report.hpp"
#include "report_page.hpp"
#include "restart.hpp"
#include "timing.hpp"
#include "whole_files.hpp"

namespace cli {
namespace {

using voxloom::ItemReport;
using voxloom::Report;

Report run_items(const CommandLine& line, const voxloom::Context& context,
                 const voxloom::Pipeline& pipeline, ReportPage& page) {
  Progress progress(!line.quiet);
  const Interrupt interrupt;
  voxloom::BatchOptions options = line.batch;
  options.on_item = [&](const ItemReport& item, size_t ended, size_t total) {
    if (item.status == ItemReport::Status::failed) {
      progress.clear();
      print_failure(item);
    }
    progress.advance(item, ended, total);
  };
  if (names_page(line.report)) {
    options.on_thumbnails = std::bind_front(&ReportPage::add_thumbnails, &page);
  }
  options.other_outputs = {line.report, line.trace};
  std::erase(options.other_outputs, std::filesystem::path());
  options.stop = interrupt.token();
  options.trace = line.profile || !line.trace.empty();
  return context.run_batch(pipeline, options);
}

ExitStatus run_and_report(const CommandLine& line, const voxloom::Pipeline& pipeline) {
  const voxloom::Context context(line.options);
  ReportPage page(context);
  const Report report = run_items(line, context, pipeline, page);
  for (const std::string& error : report.errors) {
    fmt::print(stderr, "voxloom: {}\n", error);
  }
  const size_t failures = failures_in(report);
  if (!line.quiet && (report.items.size() != 1 || line.batch.resume)) {
    fmt::print(stderr, "{}\n", summary_of(report));
  }
  if (line.batch.record && report.items.size() > 1 &&
      std::ranges::any_of(report.items, &ItemReport::cancelled)) {
    fmt::print(
        stderr,
        "voxloom: the batch was stopped, so no table was gathered; --resume goes on from here\n");
  }
  if (!line.report.empty()) {
    write_text_file(line.report, names_page(line.report) ? page.text(report)
                                                         : json_text(report_json(report, context)));
  }
  if (!line.trace.empty()) {
    write_text_file(line.trace, json_text(trace_json(report.spans)));
  }
  if (line.json) {
    Json json = report_json(report, context);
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

/// A name without an extension may be a stream, such as /dev/stdout.
bool may_hold_json(const std::filesystem::path& file) {
  return !file.has_extension() || strcasecmp(file.extension().c_str(), ".json") == 0;
}

/// An option whose value was left out would otherwise overwrite the image that follows it.
void check_extensions(const CommandLine& line) {
  if (!may_hold_json(line.report) && !names_page(line.report)) {
    usage_error(
        fmt::format("--report needs a file that ends with .json or .html, not '{}'", line.report));
  }
  if (!may_hold_json(line.trace)) {
    usage_error(fmt::format("--trace needs a file that ends with .json, not '{}'", line.trace));
  }
}

ExitStatus run_pipeline(CommandLine line, const voxloom::Pipeline& pipeline) {
  check_extensions(line);
  return with_restarts([&](const std::filesystem::path& journal) {
    line.batch.journal = journal;
    return run_and_report(line, pipeline);
  });
}

/// "sigma=2", but not "plate=3/image.tif" if there is such a file.
bool is_setting(const std::string& word) {
  const size_t sign =
      word.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
  std::error_code ignored;
  return sign != 0 && sign != std::string::npos && word[sign] == '=' &&
         !std::filesystem::exists(word, ignored);
}

}  // namespace

ExitStatus run(const CommandLine& line) { return run_pipeline(line, pipeline_from(line)); }

ExitStatus apply(const CommandLine& line) {
  Words paths;
  Words settings;
  for (const std::string& word : std::span(line.arguments).subspan(1)) {
    (is_setting(word) ? settings : paths).push_back(word);
  }
  if (paths.empty()) {
    usage_error("the output is missing from `voxloom apply OP INPUT... OUTPUT [NAME=VALUE]...`");
  }
  auto pipeline =
      voxloom::Pipeline::single(line.arguments[0], paths.size() - 1, parameters_from(settings));
  for (size_t index = 0; index + 1 < paths.size(); ++index) {
    pipeline.set_input(fmt::format("input{}", index + 1), paths[index]);
  }
  return run_pipeline(line, pipeline.set_output("result", paths.back()));
}

ExitStatus check(const CommandLine& line, const voxloom::Context& context) {
  const Report report = context.check(pipeline_from(line));
  std::ranges::for_each(report.items, print_failure);
  const size_t failures = failures_in(report);
  if (line.json) {
    Json json = report_json(report, context);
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
