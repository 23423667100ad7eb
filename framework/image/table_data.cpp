#include "image/table_data.hpp"

#include <limits>

#include <voxloom/sdk/abi_struct.hpp>
#include <voxloom/sdk/parallel.hpp>

#include "diagnostics/errors.hpp"
#include "plugin/descriptors.hpp"

namespace voxloom::host {
namespace {

void pad(Table::Numbers& values, size_t rows) {
  values.resize(rows, std::numeric_limits<double>::quiet_NaN());
}
void pad(Table::Texts& values, size_t rows) { values.resize(rows); }

}  // namespace

Table copy_of(const vx_table* table, const vx_host* host) {
  const vx_table abi = vx::widened(table);
  const auto foreign = vx::entries(abi.columns);
  Columns columns(foreign.size());
  const auto copy_columns = [&](int64_t first, int64_t last, int) {
    for (int64_t index = first; index < last; ++index) {
      const vx_column column = vx::widened(foreign[index]);
      columns[index].name = text_or_empty(column.name);
      if (column.texts != nullptr) {
        columns[index].values = Table::Texts(column.texts, column.texts + abi.row_count);
      } else {
        columns[index].values = Table::Numbers(column.numbers, column.numbers + abi.row_count);
      }
    }
  };
  constexpr int64_t cells_per_task = 1 << 17;
  vx::parallel_ranges(host, std::ssize(columns), cells_per_task / (abi.row_count + 1) + 1,
                      copy_columns);
  return Table(std::move(columns));
}

TableView::TableView(const Table& table) {
  for (const Table::Column& column : table.columns()) {
    vx_column& abi = columns_.emplace_back(vx::sized<vx_column>());
    abi.name = column.name.c_str();
    if (const auto* numbers = std::get_if<Table::Numbers>(&column.values)) {
      abi.numbers = numbers->data();
      continue;
    }
    auto& texts = texts_.emplace_back();
    for (const std::string& text : std::get<Table::Texts>(column.values)) {
      texts.push_back(text.c_str());
    }
    texts.push_back(nullptr);
    abi.texts = texts.data();
  }
  list_ = vx::pointer_list(columns_);
  abi_ = {sizeof(vx_table), static_cast<int64_t>(table.row_count()), list_.data()};
}

Table::Column& TableStack::column_like(const Table::Column& model) {
  auto found = std::ranges::find(columns_, model.name, &Table::Column::name);
  if (found == columns_.end()) {
    found = columns_.insert(found, {model.name, Table::Numbers()});
    if (std::holds_alternative<Table::Texts>(model.values)) {
      found->values = Table::Texts();
    }
    std::visit([&](auto& values) { pad(values, rows_); }, found->values);
  }
  if (found->values.index() != model.values.index()) {
    fail(Kind::usage, "the column '{}' would hold both text and numbers", model.name);
  }
  return *found;
}

void TableStack::append(const Columns& keys, Table table) {
  if (keys.empty() && columns_.empty() && !only_) {
    only_ = std::move(table);
    return;
  }
  if (const std::optional<Table> first = std::exchange(only_, std::nullopt)) {
    add_rows({}, *first);
  }
  add_rows(keys, table);
}

void TableStack::add_rows(const Columns& keys, const Table& table) {
  const size_t rows = rows_ + table.row_count();
  for (const Table::Column& key : keys) {
    if (std::ranges::count(table.columns(), key.name, &Table::Column::name) > 0) {
      fail(Kind::plugin, "a table has a column '{}', which is the host's to add", key.name);
    }
  }
  for (const Table::Column& key : keys) {
    std::visit(
        [&]<class Values>(Values& all) { all.resize(rows, std::get<Values>(key.values)[0]); },
        column_like(key).values);
  }
  for (const Table::Column& column : table.columns()) {
    const auto add = [&]<class Values>(Values& all) {
      const auto& more = std::get<Values>(column.values);
      all.insert(all.end(), more.begin(), more.end());
    };
    std::visit(add, column_like(column).values);
  }
  rows_ = rows;
  for (Table::Column& column : columns_) {
    std::visit([&](auto& values) { pad(values, rows_); }, column.values);
  }
}

}  // namespace voxloom::host
