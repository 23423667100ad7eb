// A record's parts are each a 64-bit length and that many bytes, padded to 8: what caused the
// outputs, a listing of the files written, one of each input's companions, and for each output its
// columns.
#include "batch/records.hpp"

#include <algorithm>

#include "batch/stamps.hpp"
#include "files/entry_file.hpp"
#include "files/packing.hpp"

namespace voxloom::host {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view format_name = "record 1";

std::string quoted_text(const std::string& text) {
  std::string result = "\"";
  for (const char letter : text) {
    const bool special =
        letter == '"' || letter == '\\' || static_cast<unsigned char>(letter) < ' ';
    result += special ? fmt::format("\\u{:04x}", int{letter}) : std::string(1, letter);
  }
  return result + '"';
}

/// As JSON in which every scalar is text.
std::string canonical(const Node& node) {
  if (node.is(Node::Form::null) || node.is(Node::Form::scalar)) {
    return node.is(Node::Form::null) ? "null" : quoted_text(node.text);
  }
  Names parts;
  for (size_t index = 0; index < node.items.size(); ++index) {
    if (node.is(Node::Form::list)) {
      parts.push_back(canonical(node.items[index]));
    } else if (node.keys[index].text != "device") {
      parts.push_back(quoted_text(node.keys[index].text) + ":" + canonical(node.items[index]));
    }
  }
  if (node.is(Node::Form::list)) {
    return fmt::format("[{}]", joined(parts, ","));
  }
  std::ranges::sort(parts);
  return fmt::format("{{{}}}", joined(parts, ","));
}

/// Code keeps its "$name"s until it is compiled.
bool mentions(const std::string& text, const std::string& parameter) {
  const std::string word = '$' + parameter;
  for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
    if (!is_identifier(text.substr(at + 1, word.size()))) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::string resolved_text(const PipelineFile& file) {
  Node resolved;
  resolved.set(scalar_node("steps"), substituted(file.steps, file.parameters));
  resolved.set(scalar_node("functions"), file.function_section);
  const std::string code = canonical(resolved);
  Node used{Node::Form::map};
  for (const Node& name : file.parameters.keys) {
    if (mentions(code, name.text)) {
      used.set(name, scalar_node('$' + name.text, name.position));
    }
  }
  resolved.set(scalar_node("params"), substituted(used, file.parameters));
  return canonical(resolved);
}

Record::Record(const PipelineFile& file, const Item& item, const std::vector<Target>& targets)
    : folder_(fs::absolute(targets.front().pattern.fixed_folder() / ".voxloom-resume")
                  .lexically_normal()),
      inputs_(item.inputs) {
  Paths outputs;
  for (size_t index = 0; index < targets.size(); ++index) {
    const fs::path& path = outputs.emplace_back(targets[index].pattern.filled(item.values));
    key_ +=
        fmt::format("{} {}\n", quoted_text(file.outputs[index].name), quoted_text(relative(path)));
  }
  for (const auto& [name, value] : item.values) {
    key_ += fmt::format("{} {}\n", quoted_text(name), quoted_text(value));
  }
  causes_ =
      fmt::format("{}\n{}\n{}", format_name, resolved_text(file), stamps(item.inputs, outputs));
  for (size_t index = 0; index < item.inputs.size(); ++index) {
    causes_ += fmt::format("{} {}\n", quoted_text(file.inputs[index].name),
                           quoted_text(relative(item.inputs[index])));
  }
}

std::string Record::relative(const fs::path& path) const {
  return fs::absolute(path).lexically_normal().lexically_relative(folder_).string();
}

std::string Record::listing_of(const Paths& files) const {
  Packer listing;
  listing.text(stamps(files));
  for (const fs::path& file : files) {
    listing.text(relative(file));
  }
  return listing.take();
}

std::optional<Paths> Record::unchanged_files(const std::string& listing) const {
  Unpacker reader(listing);
  const std::string noted = reader.text();
  Paths files;
  while (!reader.done()) {
    files.push_back((folder_ / reader.text()).lexically_normal());
  }
  return stamps(files) == noted ? std::optional(files) : std::nullopt;
}

void Record::note_companions(const std::vector<Paths>& companions) {
  for (const Paths& files : companions) {
    companions_.push_back(listing_of(files));
  }
}

std::optional<std::vector<Table>> Record::load(SourceFiles& sources) const {
  const std::string contents = read_entry(folder_, key_);
  Unpacker reader(contents);
  if (reader.done() || reader.text() != causes_ || !unchanged_files(reader.text())) {
    return std::nullopt;
  }
  for (const fs::path& input : inputs_) {
    const std::optional<Paths> companions = unchanged_files(reader.text());
    if (!companions) {
      return std::nullopt;
    }
    sources.add(input, *companions);
  }
  std::vector<Table> tables;
  while (!reader.done()) {
    tables.push_back(reader.table());
  }
  return tables;
}

bool Record::save(const Paths& written, const std::vector<Table>& tables,
                  Services& services) const {
  Packer contents;
  contents.text(causes_);
  contents.text(listing_of(written));
  for (const std::string& listing : companions_) {
    contents.text(listing);
  }
  for (const Table& table : tables) {
    contents.table(table);
  }
  try {
    write_entry(folder_, key_, contents.take());
    return true;
  } catch (...) {
    services.warn(fmt::format("a finished item is not recorded: {}", current_error().what()));
    return false;
  }
}

}  // namespace voxloom::host
