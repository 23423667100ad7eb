// Items from a manifest: a row for each, with columns for paths, parameters and labels.
#include <algorithm>
#include <set>

#include "batch/items.hpp"
#include "batch/sheet.hpp"
#include "io/formats.hpp"

namespace voxloom::host {
namespace {

namespace fs = std::filesystem;

bool contains(const Names& names, const std::string& name) {
  return std::ranges::count(names, name) > 0;
}

/// "1,5 um" is "1.5 um", and Windows' one-byte micro sign a "u".
Node parameter_in(const Node& cell) {
  std::string text = cell.text;
  const size_t comma = text.find_first_not_of("+-0123456789");
  if (comma != std::string::npos && text[comma] == ',' && std::ranges::count(text, ',') == 1) {
    text[comma] = '.';
  }
  if (text.ends_with("\xb5m") && !text.ends_with("\u00b5m")) {
    text[text.size() - 2] = 'u';
  }
  const bool is_yaml = text.starts_with('[') || text.starts_with('{');
  return is_yaml ? parse_yaml(start_of("", text, cell.position)) : scalar_node(text, cell.position);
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
    for (const Node& cell : rows_.front()) {
      const auto same = std::ranges::find(known, lower_case(cell.text), lower_case);
      const std::string name =
          contains(known, cell.text) || same == known.end() ? cell.text : *same;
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
                "this cell has no column name; quote a cell that holds the separator");
      }
    }
    for (const std::string& name : labels_) {
      item.values[name] = cells[name].text;
    }
    for (const std::string& name : parameters_) {
      if (!cells[name].text.empty()) {
        item.parameters.set(scalar_node(name), parameter_in(cells[name]));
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
