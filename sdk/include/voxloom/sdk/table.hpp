// Making a table of numbers.
#pragma once

#include <voxloom/sdk/call.hpp>

namespace vx {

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
