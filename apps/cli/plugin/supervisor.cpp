// The child writes a line of JSON for each event: {check}, {attempt}, {status, message} or {end}.
#include "plugin/supervisor.hpp"

namespace cli {
namespace {

void run_check(int pipe, const Check& check) {
  send(pipe, {{"check", check.name}});
  try {
    check.body([&](const std::string& attempt) { send(pipe, {{"attempt", attempt}}); });
    send(pipe, {{"status", "passed"}, {"message", ""}});
  } catch (const Inapplicable& reason) {
    send(pipe, {{"status", "skipped"}, {"message", reason.what()}});
  } catch (const std::exception& error) {
    send(pipe, {{"status", "failed"}, {"message", error.what()}});
  }
}

}  // namespace

void supervise(const std::string& listing, const std::function<std::vector<Check>()>& list,
               double timeout_seconds, const std::function<void(const Verdict&)>& on_verdict) {
  size_t judged = 0;
  for (bool goes_on = true; goes_on;) {
    Child child([&](int pipe) {
      std::vector<Check> checks;
      run_check(pipe, {listing, [&](const Announce&) { checks = list(); }});
      for (size_t index = std::max<size_t>(judged, 1) - 1; index < checks.size(); ++index) {
        run_check(pipe, checks[index]);
      }
      send(pipe, {{"end", true}});
    });
    std::string check = listing;
    std::string attempt;
    const auto judge = [&](const std::string& status, const std::string& message) {
      if (check != listing || judged == 0 || status == "failed") {
        on_verdict({check, status,
                    status == "failed" && !attempt.empty() ? fmt::format("{}: {}", attempt, message)
                                                           : message});
        ++judged;
      }
    };
    while (const std::optional<Json> event = child.next_event(timeout_seconds)) {
      if (event->contains("status")) {
        judge(event->at("status"), event->at("message"));
      }
      check = event->value("check", check);
      attempt = event->value("attempt", "");
      goes_on = !event->contains("end");
    }
    if (const std::string ending = child.end(timeout_seconds); goes_on) {
      judge("failed", ending);
      goes_on = check != listing;
    }
  }
}

}  // namespace cli
