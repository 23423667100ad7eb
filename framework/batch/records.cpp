// A record's parts are each a 64-bit length and that many bytes, padded to 8: what caused the
// outputs, their stamps, and for each output its columns.
#include "batch/records.hpp"

#include <sys/stat.h>

#include <voxloom/sdk/state.hpp>

#include "files/entry_file.hpp"
#include "plugin/sink.hpp"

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

/// Sizes and times of change.
std::string stamps(const std::vector<fs::path>& files) {
  std::string text;
  for (const fs::path& file : files) {
    struct stat facts{};
    text +=
        stat(file.c_str(), &facts) != 0
            ? "absent\n"
            : fmt::format("{} {} {}\n", facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec);
  }
  return text;
}

std::string text_from(vx::StateReader& reader) {
  const auto letters = reader.get_array<char>();
  return {letters.begin(), letters.end()};
}

void put_table(const vx::StateWriter& writer, const Table& table) {
  writer.put(uint64_t{table.columns().size()});
  for (const Table::Column& column : table.columns()) {
    writer.put_array(column.name);
    const auto* texts = std::get_if<Table::Texts>(&column.values);
    writer.put(texts != nullptr ? std::ssize(*texts) : int64_t{-1});
    if (texts == nullptr) {
      writer.put_array(std::get<Table::Numbers>(column.values));
    } else {
      std::ranges::for_each(*texts, [&](const std::string& text) { writer.put_array(text); });
    }
  }
}

Table table_from(vx::StateReader& reader) {
  std::vector<Table::Column> columns(reader.get<uint64_t>());
  for (Table::Column& column : columns) {
    column.name = text_from(reader);
    if (const auto texts = reader.get<int64_t>(); texts >= 0) {
      std::ranges::generate(column.values.emplace<Table::Texts>(texts),
                            [&] { return text_from(reader); });
    } else {
      const auto numbers = reader.get_array<double>();
      column.values = Table::Numbers(numbers.begin(), numbers.end());
    }
  }
  return Table(std::move(columns));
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
      used.set(name, parameter_value(name.text, name.position, file.parameters));
    }
  }
  resolved.set(scalar_node("params"), used);
  return canonical(resolved);
}

Record::Record(const PipelineFile& file, const Item& item, const std::vector<Target>& targets)
    : folder_(fs::absolute(targets.front().pattern.fixed_folder() / ".voxloom-resume")
                  .lexically_normal()) {
  // Paths count from the records, so that a project's folder may move.
  const auto relative = [&](const fs::path& path) {
    return quoted_text(fs::absolute(path).lexically_normal().lexically_relative(folder_).string());
  };
  for (size_t index = 0; index < targets.size(); ++index) {
    const fs::path path = targets[index].pattern.filled(item.values);
    key_ += fmt::format("{} {}\n", quoted_text(file.outputs[index].name), relative(path));
    if (!targets[index].gathers) {
      outputs_.push_back(path);
    }
  }
  for (const auto& [name, value] : item.values) {
    key_ += fmt::format("{} {}\n", quoted_text(name), quoted_text(value));
  }
  causes_ = fmt::format("{}\n{}\n{}", format_name, resolved_text(file), stamps(item.inputs));
  for (size_t index = 0; index < item.inputs.size(); ++index) {
    causes_ +=
        fmt::format("{} {}\n", quoted_text(file.inputs[index].name), relative(item.inputs[index]));
  }
}

std::optional<std::vector<Table>> Record::load() const {
  const std::string contents = read_entry(folder_, key_);
  vx::StateReader reader(bytes_of(contents));
  if (reader.done() || text_from(reader) != causes_ || text_from(reader) != stamps(outputs_)) {
    return std::nullopt;
  }
  std::vector<Table> tables;
  while (!reader.done()) {
    tables.push_back(table_from(reader));
  }
  return tables;
}

void Record::save(const std::vector<Table>& tables) const {
  BytesSink contents;
  const vx::StateWriter writer(contents.abi());
  writer.put_array(causes_);
  writer.put_array(stamps(outputs_));
  for (const Table& table : tables) {
    put_table(writer, table);
  }
  write_entry(folder_, key_, contents.take());
}

}  // namespace voxloom::host
