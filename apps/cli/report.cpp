#include "report.hpp"

namespace cli {
namespace {

using voxloom::ItemReport;
using Status = ItemReport::Status;

Json paths_json(const std::map<std::string, std::filesystem::path>& paths) {
  Json json = Json::object();
  for (const auto& [name, path] : paths) {
    json[name] = path.string();
  }
  return json;
}

Json item_json(const ItemReport& item) {
  constexpr std::array names = {"done", "skipped", "failed"};
  return {{"inputs", paths_json(item.inputs)},
          {"outputs", paths_json(item.outputs)},
          {"wildcards", item.wildcards},
          {"parameters", item.parameters},
          {"status", names.at(static_cast<size_t>(item.status))},
          {"error", text_or_null(item.error)},
          {"device", text_or_null(item.device)},
          {"seconds", item.seconds}};
}

}  // namespace

Json report_json(const voxloom::Report& report, const voxloom::Context& context) {
  Json json = {
      {"items", Json::array()},    {"errors", report.errors},
      {"seconds", report.seconds}, {"version", voxloom::version()},
      {"devices", Json::object()}, {"pipeline", Json::parse(report.pipeline, nullptr, false)}};
  if (json["pipeline"].is_discarded()) {
    json["pipeline"] = report.pipeline;  // It holds bytes that are not UTF-8.
  }
  for (const ItemReport& item : report.items) {
    json["items"].push_back(item_json(item));
    if (!item.device.empty() && !json["devices"].contains(item.device)) {
      json["devices"][item.device] = context.device(item.device).name();
    }
  }
  return json;
}

size_t failures_in(const voxloom::Report& report) {
  return std::ranges::count(report.items, Status::failed, &ItemReport::status);
}

std::string summary_of(const voxloom::Report& report) {
  const auto count = [&](Status status) {
    return std::ranges::count(report.items, status, &ItemReport::status);
  };
  const auto cancelled = std::ranges::count(report.items, true, &ItemReport::cancelled);
  std::string text = fmt::format("{} of {} item{} done", count(Status::done), report.items.size(),
                                 report.items.size() == 1 ? "" : "s");
  for (const auto& [number, outcome] : {std::pair(count(Status::skipped), "skipped"),
                                        {count(Status::failed) - cancelled, "failed"},
                                        {cancelled, "not run"}}) {
    text += number > 0 ? fmt::format(", {} {}", number, outcome) : "";
  }
  return text;
}

void print_failure(const ItemReport& item) {
  std::string subject;
  for (const auto& [name, value] : item.wildcards) {
    subject += fmt::format("{}{}={}", subject.empty() ? "" : " ", name, value);
  }
  if (item.status == Status::failed && !item.cancelled) {
    fmt::print(stderr, "voxloom: {}{}{}\n", subject, subject.empty() ? "" : ": ", item.error);
  }
}

}  // namespace cli
