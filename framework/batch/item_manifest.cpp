// Items from a manifest: a row for each, with columns for paths, parameters and labels.
#include <algorithm>
#include <set>

#include "batch/items.hpp"
#include "batch/sheet.hpp"
#include "io/formats.hpp"
#include "yaml/weight.hpp"

namespace voxloom::host {
namespace {

namespace fs = std::filesystem;

bool contains(const Names& names, const std::string& name) {
  return std::ranges::count(names, name) > 0;
}

/// The mark in a number such as "1,5" or "1.5 um", or 0.
char mark_in(const std::string& text) {
  const size_t at = text.find_first_not_of("+-0123456789");
  const bool is_lone = at != std::string::npos && text.find_first_of(",.") == at &&
                       text.find_first_of(",.", at + 1) == std::string::npos;
  return is_lone ? text[at] : '\0';
}

/// Whether the mark could also group thousands, as in "1,500".
bool may_group(const std::string& text) {
  const size_t first = text.find_first_not_of("+-");
  const size_t mark = text.find_first_of(",.");
  return mark - first - 1 < 3 && text[first] != '0' &&
         std::min(text.find_first_not_of("0123456789", mark + 1), text.size()) == mark + 4;
}

/// "1,5 um" is "1.5 um", and Windows' one-byte micro sign a "u". `decimal` is the mark that the
/// file seems to use.
Node parameter_in(const Node& cell, char decimal) {
  std::string text = cell.text;
  if (const char mark = mark_in(text)) {
    if (mark != decimal && may_group(text)) {
      fail_at(cell.position,
              "the '{}' in {} could mark decimals or thousands; leave it out, or write decimals "
              "with '{}'",
              mark, text, decimal);
    }
    text[text.find(mark)] = '.';
  }
  if (text.ends_with("\xb5m") && !text.ends_with("\u00b5m")) {
    text[text.size() - 2] = 'u';
  }
  if (!text.starts_with('[') && !text.starts_with('{')) {
    return scalar_node(text, cell.position);
  }
  Node value = parse_yaml(start_of("", text, cell.position));
  // Each row could otherwise take as much memory as a whole pipeline.
  if (weight_of(value) > 2 * text.size()) {
    fail_at(cell.position, "the aliases in this cell make it too large; write its values out");
  }
  return value;
}

/// By the numbers that leave no doubt, or else by the habit that goes with the separator.
char decimal_mark_of(const std::vector<SheetRow>& rows) {
  std::set<char> marks;
  for (const SheetRow& row : rows) {
    for (const Node& cell : row) {
      if (mark_in(cell.text) != 0 && !may_group(cell.text) &&
          std::isdigit(static_cast<unsigned char>(cell.text.back())) != 0) {
        marks.insert(mark_in(cell.text));
      }
    }
  }
  const std::string& text = rows[0][0].position.source->text;
  const bool has_semicolons =
      text.find(';', rows[0][0].position.offset) < rows[0].back().position.offset;
  return marks.size() == 1 ? *marks.begin() : (has_semicolons ? ',' : '.');
}

fs::path path_in(const Node& cell, const fs::path& folder) {
  std::string text = cell.text;
  if (std::error_code ignored; !fs::exists(folder / text, ignored)) {
    std::ranges::replace(text, '\\', '/');
  }
  return folder / text;
}

class ItemManifest {
 public:
  ItemManifest(const PipelineFile& file, Registry& registry, Services& services)
      : file_(file),
        registry_(registry),
        path_(file.manifest->folder / file.manifest->path.text),
        rows_(read_sheet(path_)) {
    if (rows_.size() < 2) {
      fail(Kind::usage, "{} needs a row of column names, and then a row for each item",
           path_.string());
    }
    decimal_ = decimal_mark_of(rows_);
    read_heading(services);
  }

  Items items() {
    Items result{labels_, {}};
    for (const SheetRow& row : std::span(rows_).subspan(1)) {
      result.items.push_back(item_in(row));
    }
    // The keys have to tell the rows of a gathered table apart.
    const bool has_stem = !file_.inputs.empty() && !contains(labels_, "stem");
    for (const Names& more : {has_stem ? Names{"stem"} : Names(), parameters_}) {
      if (result.keys.empty() || first_twin(result) != nullptr) {
        result.keys.insert(result.keys.end(), more.begin(), more.end());
      }
    }
    if (const SheetRow* twin = first_twin(result)) {
      fail_at(twin->front().position,
              "this row repeats an earlier one; add a column that tells them apart");
    }
    return result;
  }

 private:
  void read_heading(Services& services) {
    const Names inputs = names_of(file_.inputs);
    Names known = file_.parameters.key_names();
    known.insert(known.end(), inputs.begin(), inputs.end());
    Names spellings = known;
    for (const FileBindings* bindings : {&file_.inputs, &file_.outputs}) {
      for (const FileBinding& binding : *bindings) {
        std::ranges::copy(Pattern(binding.path.text, binding.folder).wildcards(),
                          std::back_inserter(spellings));
      }
    }
    for (const Node& cell : rows_.front()) {
      const auto same = std::ranges::find(spellings, lower_case(cell.text), lower_case);
      const std::string name =
          contains(spellings, cell.text) || same == spellings.end() ? cell.text : *same;
      if (!name.empty() && contains(columns_, name)) {
        fail_at(cell.position, "two columns are named '{}'", name);
      }
      columns_.push_back(name);
      if (name.empty() || contains(inputs, name)) {
        continue;
      }
      (contains(known, name) ? parameters_ : labels_).push_back(name);
      if (const std::string hint = suggestion(name, known);
          !contains(known, name) && hint.ends_with('?')) {
        services.warn(point_at(cell.position,
                               fmt::format("the column '{}' only labels the items{}", name, hint)));
      }
    }
    for (const FileBinding& input : file_.inputs) {
      if (!contains(columns_, input.name) && input.path.text.empty()) {
        fail_at(rows_.front().front().position, "no column is named after the input '{}'{}",
                input.name, suggestion(input.name, labels_));
      }
    }
  }

  Item item_in(const SheetRow& row) {
    Item item;
    std::map<std::string, Node> cells;
    for (size_t column = 0; column < std::max(row.size(), columns_.size()); ++column) {
      const Node cell = column < row.size() ? row[column] : scalar_node("", row.back().position);
      if (column < columns_.size() && !columns_[column].empty()) {
        cells[columns_[column]] = cell;
      } else if (!cell.text.empty()) {
        fail_at(cell.position,
                "this cell has no column name; the first row must name the columns, and a cell "
                "that holds the separator needs quotes");
      }
    }
    for (const std::string& name : labels_) {
      item.values[name] = cells[name].text;
    }
    for (const std::string& name : parameters_) {
      if (contains(file_.overridden, name)) {
        cells[name].text.clear();
      }
      if (!cells[name].text.empty()) {
        item.parameters.set(scalar_node(name), parameter_in(cells[name], decimal_));
      }
      item.values[name] =
          cells[name].text.empty() ? file_.parameters.find(name)->text : cells[name].text;
    }
    for (const FileBinding& input : file_.inputs) {
      const auto cell = cells.find(input.name);
      const bool given = cell != cells.end() && !cell->second.text.empty();
      if (!given && input.path.text.empty()) {
        fail_at(cell->second.position, "this row has no path for '{}'", input.name);
      }
      item.inputs.push_back(given ? path_in(cell->second, path_.parent_path())
                                  : pattern_of(input, 'i').filled(item.values));
    }
    if (!item.inputs.empty()) {
      item.values.emplace("stem", stem_of(registry_, item.inputs.front()));
    }
    return item;
  }

  [[nodiscard]] const SheetRow* first_twin(const Items& all) const {
    std::set<Names> seen;
    for (size_t index = 0; index < all.items.size(); ++index) {
      if (!seen.insert(values_of(all.items[index].values, all.keys)).second) {
        return &rows_[index + 1];
      }
    }
    return nullptr;
  }

  const PipelineFile& file_;
  Registry& registry_;
  fs::path path_;
  std::vector<SheetRow> rows_;
  char decimal_ = '.';
  Names columns_;
  /// The columns that name a parameter, and those that name nothing.
  Names parameters_;
  Names labels_;
};

}  // namespace

Items manifest_items(const PipelineFile& file, Registry& registry, Services& services) {
  return ItemManifest(file, registry, services).items();
}

}  // namespace voxloom::host
