// Reading tables, and making one of numbers.
#pragma once

#include <voxloom/sdk/call.hpp>

namespace vx {

/// Null if the table has none of that name.
inline const vx_column* find_column(const vx_table& table, std::string_view name) {
  const auto columns = entries(table.columns);
  const auto found = std::ranges::find(columns, name, &vx_column::name);
  return found != columns.end() ? *found : nullptr;
}

/// Throws, listing the columns, if there are no numbers of that name. `parameter` takes the blame.
inline std::span<const double> numbers_of(const vx_table& table, std::string_view name,
                                          const char* parameter = nullptr) {
  const vx_column* column = find_column(table, name);
  if (column == nullptr || column->texts != nullptr) {
    std::string names;
    for (const vx_column* other : entries(table.columns)) {
      names += text(names.empty() ? "" : ", ", other->name);
    }
    throw invalid(
        text("the table has no column of numbers named '", name, "'; its columns are ", names),
        parameter);
  }
  return {column->numbers, static_cast<size_t>(table.row_count)};
}

/// The rows that belong to the time point and channel of a region: all, if the table names none.
inline std::vector<int64_t> rows_for(const vx_table& table, const vx_region& region) {
  const vx_column* times = find_column(table, "t");
  const vx_column* channels = find_column(table, "c");
  std::vector<int64_t> rows;
  for (int64_t row = 0; row < table.row_count; ++row) {
    const auto suits = [&](const vx_column* column, int axis) {
      return column == nullptr || column->numbers == nullptr ||
             column->numbers[row] == static_cast<double>(region.start[axis]);
    };
    if (suits(times, VX_T) && suits(channels, VX_C)) {
      rows.push_back(row);
    }
  }
  return rows;
}

class TableBuilder {
 public:
  /// Adds a column with `value(row)` for each of the rows.
  template <class Rows, class Value>
  void add(std::string name, const Rows& rows, const Value& value) {
    auto& numbers = columns_.emplace_back(std::move(name), std::vector<double>()).second;
    numbers.reserve(rows.size());
    for (const auto& row : rows) {
      numbers.push_back(static_cast<double>(value(row)));
    }
  }

  /// Makes it an output of the call.
  void set(const Call& call, uint32_t output = 0) const {
    std::vector<vx_column> columns;
    columns.reserve(columns_.size());
    for (const auto& [name, numbers] : columns_) {
      columns.push_back({sizeof(vx_column), name.c_str(), numbers.data(), nullptr});
    }
    const auto list = pointer_list(columns);
    const int64_t rows = columns_.empty() ? 0 : std::ssize(columns_.front().second);
    call.set_table(output, {sizeof(vx_table), rows, list.data()});
  }

 private:
  std::vector<std::pair<std::string, std::vector<double>>> columns_;
};

}  // namespace vx
