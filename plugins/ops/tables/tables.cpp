// Operations from tables to tables. Time points and channels stay apart, through the columns t and
// c.
#include <map>
#include <numeric>

#include <voxloom/sdk/plugin.hpp>

#include "sheet.hpp"

namespace tables {
namespace {

using Names = std::vector<std::string>;

/// The columns that tell groups of rows apart.
class Keys {
 public:
  Keys(const vx_table& table, const Names& names, const char* parameter) {
    for (const std::string& name : names) {
      const vx_column* column = vx::find_column(table, name);
      if (column == nullptr) {
        std::ignore = vx::numbers_of(table, name, parameter);
      }
      columns_.push_back(column);
    }
  }

  /// Each cell is a number, or else infinity and a text, so that NaN has a place in the order too.
  using Key = std::vector<std::pair<double, std::string_view>>;

  [[nodiscard]] Key of(int64_t row) const {
    Key key;
    for (const vx_column* column : columns_) {
      const bool is_number = column->texts == nullptr && !std::isnan(column->numbers[row]);
      const char* text = column->texts != nullptr ? column->texts[row] : "NaN";
      key.emplace_back(is_number ? column->numbers[row] : HUGE_VAL, is_number ? "" : text);
    }
    return key;
  }

  [[nodiscard]] std::map<Key, Rows> groups(int64_t row_count) const {
    std::map<Key, Rows> all;
    for (int64_t row = 0; row < row_count; ++row) {
      all[of(row)].push_back(row);
    }
    return all;
  }

 private:
  std::vector<const vx_column*> columns_;
};

/// Those of t and c that both tables have.
Names volume_columns(const vx_table& a, const vx_table& b) {
  Names names = {"t", "c"};
  std::erase_if(names, [&](const std::string& name) {
    return vx::find_column(a, name) == nullptr || vx::find_column(b, name) == nullptr;
  });
  return names;
}

void filter_rows(const vx::Call& call) {
  const std::vector<double> truths = call.evaluate(call.input_table());
  Rows kept;
  for (int64_t row = 0; row < std::ssize(truths); ++row) {
    if (truths[row] != 0) {
      kept.push_back(row);
    }
  }
  Sheet sheet;
  sheet.put_all(call.input_table(), kept);
  sheet.set(call);
}

void add_column(const vx::Call& call) {
  Rows all(call.input_table().row_count);
  std::iota(all.begin(), all.end(), 0);
  Sheet sheet;
  sheet.put_all(call.input_table(), all);
  sheet.put(call.argument("name").text, call.evaluate(call.input_table()));
  sheet.set(call);
}

void add_sums(Sheet& sheet, const vx_column& column, const std::map<Keys::Key, Rows>& groups) {
  std::vector<double> sums;
  std::vector<double> means;
  for (const auto& [key, rows] : groups) {
    long double sum = 0;
    int64_t count = 0;
    for (const int64_t row : rows) {
      sum += std::isnan(column.numbers[row]) ? 0 : column.numbers[row];
      count += std::isnan(column.numbers[row]) ? 0 : 1;
    }
    sums.push_back(static_cast<double>(sum));
    means.push_back(static_cast<double>(sum / count));
  }
  sheet.put(vx::text(column.name, "_sum"), sums);
  sheet.put(vx::text(column.name, "_mean"), means);
}

void group(const vx::Call& call) {
  const vx_table& table = call.input_table();
  Names names = volume_columns(table, table);
  if (call.has("key")) {
    names.emplace_back(call.argument("key").text);
  }
  const auto groups = Keys(table, names, "key").groups(table.row_count);
  Rows firsts;
  std::vector<double> counts;
  for (const auto& [key, rows] : groups) {
    firsts.push_back(rows.front());
    counts.push_back(static_cast<double>(rows.size()));
  }
  Sheet sheet;
  for (const std::string& name : names) {
    sheet.put(name, *vx::find_column(table, name), firsts);
  }
  sheet.put(sheet.has("count") ? "count_2" : "count", counts);
  for (const vx_column* column : vx::entries(table.columns)) {
    if (column->texts == nullptr && std::ranges::count(names, column->name) == 0) {
      add_sums(sheet, *column, groups);
    }
  }
  sheet.set(call);
}

void join(const vx::Call& call) {
  const vx_table& left = call.input_table(0);
  const vx_table& right = call.input_table(1);
  const char* other = call.has("other_key") ? "other_key" : "key";
  Names left_names = volume_columns(left, right);
  Names right_names = left_names;
  left_names.emplace_back(call.argument("key").text);
  right_names.emplace_back(call.argument(other).text);
  const Keys keys(left, left_names, "key");
  const auto partners = Keys(right, right_names, other).groups(right.row_count);
  const Rows unmatched = call.choice("keep") == 0 ? Rows{no_row} : Rows();
  Rows lefts;
  Rows rights;
  for (int64_t row = 0; row < left.row_count; ++row) {
    const auto found = partners.find(keys.of(row));
    for (const int64_t partner : found != partners.end() ? found->second : unmatched) {
      lefts.push_back(row);
      rights.push_back(partner);
    }
  }
  Sheet sheet;
  sheet.put_all(left, lefts);
  for (const vx_column* column : vx::entries(right.columns)) {
    std::string name = column->name;
    for (int number = 2; sheet.has(name); ++number) {
      name = vx::text(column->name, '_', number);
    }
    if (std::ranges::count(right_names, column->name) == 0) {
      sheet.put(name, *column, rights);
    }
  }
  sheet.set(call);
}

vx::Operation on_tables(vx::Operation operation,
                        const std::vector<const char*>& inputs = {"table"}) {
  operation.inputs.clear();
  for (const char* name : inputs) {
    operation.inputs.push_back({name, "", VX_VALUE_TABLE});
  }
  operation.outputs = {{"result", "", VX_VALUE_TABLE}};
  operation.flags = VX_OPERATION_NATIVE | VX_OPERATION_ALL_AXES;
  return operation;
}

vx::Parameter optional_column(const char* name, const char* help) {
  return {.name = name, .kind = VX_PARAMETER_TEXT, .help = help, .flags = VX_PARAMETER_OPTIONAL};
}

}  // namespace
}  // namespace tables

VX_PLUGIN("tables", VOXLOOM_VERSION, plugin) {
  using namespace tables;
  const vx::Parameter code = {"code", VX_PARAMETER_FORMULA,
                              "An expression over the table's columns."};
  plugin.add(on_tables({.name = "filter_rows",
                        .summary = "Keeps the rows for which an expression is true.",
                        .parameters = {code},
                        .run = filter_rows}));
  plugin.add(on_tables({.name = "add_column",
                        .summary = "Adds or replaces a column, from an expression over the others.",
                        .parameters = {{"name", VX_PARAMETER_TEXT, "Of the column."}, code},
                        .run = add_column}));
  plugin.add(on_tables(
      {.name = "group",
       .summary = "A row for each value of a key, with the count, and each column's sum and mean.",
       .parameters = {optional_column("key", "A column; without one, all rows are one group.")},
       .run = group}));
  plugin.add(on_tables(
      {.name = "join",
       .summary = "Adds to each row the columns of the other table's row with the same key.",
       .parameters = {{"key", VX_PARAMETER_TEXT, "A column.", "label"},
                      optional_column("other_key",
                                      "That column's name in the other table, if it differs."),
                      {"keep",
                       VX_PARAMETER_CHOICE,
                       "Whether rows without a partner stay, with NaNs.",
                       "all",
                       {"all", "matched"}}},
       .run = join},
      {"table", "other"}));
}
