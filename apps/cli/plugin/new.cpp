// Copies a template from share/voxloom/templates/, with the plugin's name in place of my_plugin.
#include "printing.hpp"
#include "whole_files.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;

using Replacements = std::vector<std::pair<std::string, std::string>>;

std::string filled(const fs::path& file, const Replacements& replacements) {
  std::string text = contents_of(file);
  if (text.empty()) {
    throw std::runtime_error(
        fmt::format("cannot read the template {}; install Voxloom again", file.string()));
  }
  for (const auto& [old, fresh] : replacements) {
    for (size_t at = text.find(old); at != std::string::npos;
         at = text.find(old, at + fresh.size())) {
      text.replace(at, old.size(), fresh);
    }
  }
  return text;
}

void check_choice(const char* option, const std::string& value, const Words& choices) {
  if (std::ranges::count(choices, value) == 0) {
    usage_error(fmt::format("--{} cannot be '{}'; the choices are {}", option, value,
                            fmt::join(choices, ", ")));
  }
}

void check_name(const std::string& name, const std::string& kind, const voxloom::Context& context) {
  const bool is_lower = kind == "format" || kind == "backend";
  const auto allowed = [&](unsigned char letter) {
    return letter == '_' || (std::isalnum(letter) != 0 && (!is_lower || std::isupper(letter) == 0));
  };
  if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0 ||
      !std::ranges::all_of(name, allowed)) {
    usage_error(
        fmt::format("'{}' cannot name a plugin; start with a letter, and use only {}letters, "
                    "digits and underscores",
                    name, is_lower ? "lower-case " : ""));
  }
  for (const voxloom::PluginInfo& plugin : context.plugins()) {
    const Words& taken =
        !is_lower ? plugin.operations : (kind == "format" ? plugin.formats : plugin.backends);
    if (std::ranges::count(taken, name) > 0) {
      usage_error(fmt::format("'{}' already comes from {}; choose another name", name,
                              plugin.file.string()));
    }
  }
}

}  // namespace

ExitStatus plugin_new(const CommandLine& line, const voxloom::Context& context) {
  check_choice("kind", line.kind,
               {"expression", "kernel", "reduction", "host", "format", "backend"});
  check_choice("language", line.language, {"c++", "c"});
  const fs::path folder = (fs::path(line.arguments[0]) / "").parent_path();
  const std::string name = folder.filename();
  check_name(name, line.kind, context);
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    usage_error(
        fmt::format("{} exists already; choose another name, or remove it", folder.string()));
  }

  const fs::path prefix = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  const fs::path templates = prefix / "share/voxloom/templates";
  const std::string source = line.language == "c" ? "plugin.c" : "plugin.cpp";
  std::map<fs::path, fs::path> files = {{"CMakeLists.txt", templates / "project.cmake"},
                                        {"README.md", templates / "README.md"}};
  std::string listed = "SOURCES " + source;
  for (const auto& entry : fs::directory_iterator(templates / line.kind)) {
    const fs::path file = entry.path().filename();
    if (file.stem() != "plugin" || file == source) {
      files[file] = entry.path();
    }
    if (file.extension() == ".kernel" || file.extension() == ".inc") {
      listed += (file.extension() == ".kernel" ? " KERNELS " : " TEXTS ") + file.string();
    }
  }
  const Replacements replacements = {
      {"my_plugin", name}, {"@FILES@", listed}, {"@SOURCE@", source}, {"@PREFIX@", prefix}};
  for (const auto& [file, original] : files) {
    write_text_file(folder / file, filled(original, replacements));
  }
  if (line.json) {
    print_json({{"folder", folder.string()}, {"source", (folder / source).string()}});
  } else if (!line.quiet) {
    fmt::print(
        "Wrote {0}/{1}. To build and test it:\n\n  cd {0}\n  cmake -B build && cmake --build build "
        "&& ctest --test-dir build\n",
        folder.string(), source);
  }
  return all_done;
}

}  // namespace cli
