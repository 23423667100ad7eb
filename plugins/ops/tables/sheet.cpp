#include "sheet.hpp"

namespace tables {

void Sheet::put(Column column) {
  const auto old = std::ranges::find(columns_, column.name, &Column::name);
  (old != columns_.end() ? *old : columns_.emplace_back()) = std::move(column);
}

void Sheet::put(std::string name, const vx_column& source, const Rows& rows) {
  Column column{std::move(name)};
  for (const int64_t row : rows) {
    if (source.texts != nullptr) {
      column.texts.push_back(row == no_row ? "" : source.texts[row]);
    } else {
      column.numbers.push_back(row == no_row ? std::numeric_limits<double>::quiet_NaN()
                                             : source.numbers[row]);
    }
  }
  put(std::move(column));
}

void Sheet::put_all(const vx_table& source, const Rows& rows) {
  for (const vx_column* column : vx::entries(source.columns)) {
    put(column->name, *column, rows);
  }
}

void Sheet::set(const vx::Call& call) const {
  std::vector<vx_column> columns;
  int64_t rows = 0;
  for (const auto& [name, numbers, texts] : columns_) {
    columns.push_back(
        {sizeof(vx_column), name.c_str(), numbers.data(), texts.empty() ? nullptr : texts.data()});
    rows = std::ssize(numbers) + std::ssize(texts);
  }
  call.set_table(0, {sizeof(vx_table), rows, vx::pointer_list(columns).data()});
}

}  // namespace tables
