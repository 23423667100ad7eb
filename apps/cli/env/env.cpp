#include "env/sections.hpp"

namespace cli {
namespace {

Paths paths_of(const std::vector<voxloom::Setting>& settings, std::string_view name) {
  Paths paths;
  for (const voxloom::Setting& setting : settings) {
    if (setting.name == name) {
      paths.emplace_back(setting.value);
    }
  }
  return paths;
}

Json settings_section(const std::vector<voxloom::Setting>& settings) {
  Json list = Json::array();
  for (const auto& [name, value, origin] : settings) {
    list.push_back({{"name", name}, {"value", text_or_null(value)}, {"origin", origin}});
  }
  return list;
}

/// Why the selector of the settings picks no device, or nothing.
std::string selector_failure(const std::vector<voxloom::Setting>& settings, const Survey& found,
                             double timeout_seconds) {
  const auto device = std::ranges::find(settings, "device", &voxloom::Setting::name);
  if (device == settings.end() || device->value == "auto") {
    return "";
  }
  const Answer answer = ask_child(timeout_seconds, [&](const Announce&) {
    return Json(voxloom::Context(found.options).device(device->value).id());
  });
  return answer.failure;
}

Json self_test_section(const Survey& found, double timeout_seconds) {
  Json verdicts = Json::array();
  for (const Json& device : found.devices) {
    verdicts.push_back(self_test(device.at("id"), found.options, timeout_seconds));
  }
  for (const std::string& backend : found.broken_backends) {
    verdicts.push_back({{"device", backend},
                        {"status", "failed"},
                        {"seconds", 0.0},
                        {"message", found.absent_backends.at(backend)}});
  }
  return verdicts;
}

}  // namespace

ExitStatus env(const CommandLine& given) {
  const Json variables = variables_section();
  CommandLine line = given;
  const Words wrong = set_aside_wrong_settings(line.options, line.timeout);
  const std::vector<voxloom::Setting> settings = voxloom::effective_settings(line.options);
  Survey found = survey(line, paths_of(settings, "plugin_path"));
  found.problems.insert(found.problems.begin(), wrong.begin(), wrong.end());
  const std::string unselected = selector_failure(settings, found, line.timeout);
  if (!unselected.empty()) {
    found.problems.push_back("the device cannot be selected: " + unselected);
  }
  Json system = system_section();
  system["vector_target"] = found.vector_target;
  Json report = {{"voxloom", build_section()},
                 {"system", system},
                 {"limits", limits_section()},
                 {"threading", found.threading},
                 {"libraries", libraries_section(found.libraries, line.timeout)},
                 {"devices", found.devices},
                 {"absent_backends", found.absent_backends},
                 {"plugins", found.loaded},
                 {"rejected_plugins", found.rejected},
                 {"cache", cache_section(paths_of(settings, "cache_dir").front())},
                 {"settings", settings_section(settings)},
                 {"variables", variables},
                 {"problems", found.problems}};
  bool passed = true;
  if (line.self_test) {
    const Json& verdicts = report["self_test"] = self_test_section(found, line.timeout);
    passed =
        wrong.empty() && unselected.empty() && !verdicts.empty() &&
        std::ranges::all_of(verdicts, [](const Json& one) { return one.at("status") == "passed"; });
  }
  fmt::print("{}", line.json ? json_text(report) : outline_text(json_text(report)));
  return passed ? all_done : something_failed;
}

}  // namespace cli
