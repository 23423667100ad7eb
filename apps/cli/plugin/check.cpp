// The command that tests a plugin. Only its child processes load it.
#include "arguments.hpp"
#include "plugin/checks.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;

Checks checks_for(const fs::path& file, Testbed& testbed) {
  const voxloom::Context& context = testbed.context();
  const voxloom::PluginInfo plugin = context.plugins().front();
  if (!plugin.rejection.empty()) {
    throw std::runtime_error(plugin.rejection);
  }
  Checks checks = {
      {"exports only its entry point", [file](const Announce&) { check_exports(file); }}};
  checks.push_back(
      {"replaces no other plugin's operation", [plugin](const Announce&) {
         // The other plugins' own lists have lost what this one took.
         for (const voxloom::PluginInfo& other :
              voxloom::Context({.log = [](voxloom::LogLevel, const std::string&) {}}).plugins()) {
           const auto same = std::ranges::find_first_of(plugin.operations, other.operations);
           if (other.name != plugin.name && same != plugin.operations.end()) {
             throw std::runtime_error(
                 fmt::format("'{}' also comes from {}", *same, other.file.string()));
           }
         }
       }});
  Words unused;
  for (const auto& [name, value] : testbed.parameters) {
    unused.push_back(name);
  }
  for (const std::string& name : plugin.operations) {
    const voxloom::OperationInfo operation = context.operation(name);
    add_operation_checks(checks, testbed, operation);
    std::ranges::for_each(operation.parameters,
                          [&](const auto& parameter) { std::erase(unused, parameter.name); });
  }
  if (!unused.empty() && plugin.backends.empty()) {
    throw std::runtime_error(fmt::format("none of its operations has a parameter '{}'", unused[0]));
  }
  for (const voxloom::FormatInfo& format :
       plugin.formats.empty() ? std::vector<voxloom::FormatInfo>() : context.formats()) {
    if (std::ranges::count(plugin.formats, format.name) > 0) {
      add_format_checks(checks, testbed, format);
    }
  }
  for (const std::string& backend : plugin.backends) {
    add_backend_checks(checks, testbed, backend);
  }
  return checks;
}

Checks chosen(Checks checks, const Words& texts) {
  std::erase_if(checks, [&](const Check& check) {
    return !texts.empty() && std::ranges::none_of(texts, [&](const std::string& text) {
      return check.name.find(text) != std::string::npos;
    });
  });
  if (checks.empty()) {
    throw std::runtime_error("no check has a name that --only matches");
  }
  return checks;
}

}  // namespace

Words Testbed::devices() {
  Words ids;
  std::istringstream selectors(options_.device);
  for (std::string selector; std::getline(selectors, selector, ',');) {
    ids.push_back(context().device(selector).id());
  }
  if (ids.empty()) {
    std::ranges::transform(context().devices(), std::back_inserter(ids), &voxloom::Device::id);
  }
  return ids;
}

ExitStatus plugin_check(const CommandLine& line, const voxloom::Context&) {
  const fs::path file = fs::absolute(line.arguments[0]);
  if (!fs::is_regular_file(file)) {
    throw std::runtime_error(fmt::format("cannot check {}: it is {}; name the plugin's .so file",
                                         line.arguments[0],
                                         fs::exists(file) ? "no regular file" : "missing"));
  }
  voxloom::Options options = line.options;
  options.plugin_paths.insert(options.plugin_paths.begin(), file);
  options.log = [](voxloom::LogLevel, const std::string&) {};
  Testbed testbed(options, parameters_from(std::span(line.arguments).subspan(1)));

  Json list = Json::array();
  std::map<std::string, int> counts;
  supervise(
      "loads, with sound descriptors", [&] { return chosen(checks_for(file, testbed), line.only); },
      line.timeout,
      [&](const Verdict& verdict) {
        list.push_back(
            {{"check", verdict.check}, {"status", verdict.status}, {"message", verdict.message}});
        ++counts[verdict.status];
        if (!line.json && (!line.quiet || verdict.status == "failed")) {
          fmt::print("{:<8}{}{}{}\n", verdict.status == "failed" ? "FAILED" : verdict.status,
                     verdict.check, verdict.message.empty() ? "" : "\n        ", verdict.message);
          std::fflush(stdout);
        }
      });
  if (line.json) {
    print_json({{"file", file.string()}, {"checks", list}});
  } else if (!line.quiet) {
    fmt::print("{} passed, {} failed, {} skipped\n", counts["passed"], counts["failed"],
               counts["skipped"]);
  }
  return counts["failed"] == 0 ? all_done : something_failed;
}

}  // namespace cli
