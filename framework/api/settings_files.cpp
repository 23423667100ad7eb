#include "api/settings_files.hpp"

#include <cstdlib>
#include <sstream>

#include "files/text_file.hpp"
#include "plugin/descriptors.hpp"

namespace voxloom::host {
namespace {

namespace fs = std::filesystem;

Node read_settings(const fs::path& file, bool trusted) {
  if (std::error_code ignored; !fs::is_regular_file(file, ignored)) {
    return {};
  }
  Node settings = parse_yaml(start_of(file.string(), read_text_file(file, size_t{1} << 20)));
  if (!settings.is(Node::Form::map) && !settings.is(Node::Form::null)) {
    fail_at(settings.position, "settings are a mapping such as `device: gpu`, not {}",
            settings.description());
  }
  const Names known = {"device",      "memory",    "threads",    "threading",
                       "scratch_dir", "cache_dir", "plugin_path"};
  for (const Node& key : settings.keys) {
    if (std::ranges::count(known, key.text) == 0) {
      fail_at(key.position, "unknown setting '{}'{}", key.text, suggestion(key.text, known));
    }
    if (!trusted && (key.text == "cache_dir" || key.text == "plugin_path")) {
      fail_at(key.position, "'{}' leads to code that would run, so a project's file cannot set it",
              key.text);
    }
  }
  return settings;
}

std::string variable_name(const std::string& key) {
  std::string name = "VOXLOOM_" + key;
  std::ranges::transform(name, name.begin(), [](char letter) {
    return letter >= 'a' ? static_cast<char>(letter - 'a' + 'A') : letter;
  });
  return name;
}

Node variable_for(const std::string& key) {
  const std::string name = variable_name(key);
  const std::string text = text_or_empty(std::getenv(name.c_str()));
  return scalar_node(text, {start_of("", name + "=" + text).source, name.size() + 1});
}

fs::path folder_in(const Node& value) {
  return value.text.empty() ? fs::path()
                            : fs::path(value.position.source->name).parent_path() / value.text;
}

}  // namespace

fs::path user_folder(const char* variable, const char* usual) {
  if (const fs::path folder = text_or_empty(std::getenv(variable)); folder.is_absolute()) {
    return folder / "voxloom";
  }
  const fs::path home = text_or_empty(std::getenv("HOME"));
  return home.empty() ? home : home / usual / "voxloom";
}

SettingSources::SettingSources(const fs::path& project_folder) {
  if (!project_folder.empty()) {
    project_ = read_settings(project_folder / ".voxloom.yaml", false);
  }
  if (const fs::path folder = user_folder("XDG_CONFIG_HOME", ".config"); !folder.empty()) {
    user_ = read_settings(folder / "settings.yaml", true);
  }
}

Node SettingSources::find(const std::string& key) const {
  Node value = variable_for(key);
  for (const Node* file : {&project_, &user_}) {
    if (const Node* set = file->find(key);
        value.text.empty() && set != nullptr && !set->is(Node::Form::null)) {
      value = scalar_node(set->scalar(fmt::format("'{}'", key), "one value"), set->position);
    }
  }
  return value;
}

fs::path SettingSources::folder(const std::string& key) const { return folder_in(find(key)); }

std::string SettingSources::origin(const std::string& key) const {
  const Node value = find(key);
  if (value.text.empty()) {
    return "default";
  }
  const std::string& file = value.position.source->name;
  return file.empty() ? variable_name(key) : file;
}

std::vector<std::pair<fs::path, std::string>> SettingSources::plugin_folders() const {
  std::vector<std::pair<fs::path, std::string>> folders;
  std::istringstream listed(variable_for("plugin_path").text);
  for (std::string folder; std::getline(listed, folder, ':');) {
    folders.emplace_back(folder, variable_name("plugin_path"));
  }
  if (const Node* set = user_.find("plugin_path")) {
    for (const Node& item : set->is(Node::Form::list) ? set->items : std::vector{*set}) {
      folders.emplace_back(folder_in(item), item.text.empty() ? "" : item.position.source->name);
    }
  }
  std::erase_if(folders, [](const auto& entry) { return entry.first.empty(); });
  return folders;
}

}  // namespace voxloom::host
