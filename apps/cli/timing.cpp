#include "timing.hpp"

namespace cli {

using voxloom::Span;

Json trace_json(const std::vector<Span>& spans) {
  Json events = Json::array();
  std::map<std::string, size_t> processes;
  for (const Span& span : spans) {
    const auto [process, is_new] = processes.try_emplace(span.device, processes.size() + 1);
    if (is_new) {
      events.push_back({{"name", "process_name"},
                        {"ph", "M"},
                        {"pid", process->second},
                        {"args", {{"name", span.device}}}});
    }
    events.push_back({{"name", span.name},
                      {"cat", span.kind},
                      {"ph", "X"},
                      {"pid", process->second},
                      {"tid", span.queue + 1},
                      {"ts", 1000 * span.start_ms},
                      {"dur", 1000 * span.duration_ms},
                      {"args", {{"bytes", span.bytes}}}});
  }
  return {{"traceEvents", events}, {"displayTimeUnit", "ms"}};
}

Json profile_json(const std::vector<Span>& spans) {
  std::vector<std::pair<Span, int64_t>> sums;
  for (const Span& span : spans) {
    const auto sum = std::ranges::find_if(sums, [&](const auto& other) {
      return std::tie(other.first.name, other.first.kind, other.first.device) ==
             std::tie(span.name, span.kind, span.device);
    });
    if (sum == sums.end()) {
      sums.emplace_back(span, 1);
    } else {
      sum->first.duration_ms += span.duration_ms;
      sum->first.bytes += span.bytes;
      ++sum->second;
    }
  }
  Json rows = Json::array();
  for (const auto& [sum, count] : sums) {
    const double speed =
        sum.duration_ms > 0 ? static_cast<double>(sum.bytes) / sum.duration_ms / 1e6 : 0;
    rows.push_back({{"kind", sum.kind},
                    {"name", sum.name},
                    {"device", sum.device},
                    {"calls", count},
                    {"ms", sum.duration_ms},
                    {"bytes", sum.bytes},
                    {"gb_s", speed}});
  }
  return rows;
}

void print_profile(const std::vector<Span>& spans) {
  std::vector<Words> rows = {{"work", "device", "calls", "        ms", "      GB/s", "of"}};
  for (const Json& row : profile_json(spans)) {
    rows.push_back({row["kind"], row["device"], row["calls"].dump(),
                    fmt::format("{:10.3f}", row["ms"].get<double>()),
                    fmt::format("{:10.1f}", row["gb_s"].get<double>()), row["name"]});
  }
  print_rows(rows);
}

}  // namespace cli
