#include <algorithm>

#include <voxloom/table.hpp>

#include "diagnostics/errors.hpp"
#include "diagnostics/wording.hpp"

namespace voxloom {
namespace {

using namespace host;

size_t length_of(const Table::Column& column) {
  return std::visit([](const auto& values) { return values.size(); }, column.values);
}

template <class Values>
const Values& values_in(const std::vector<Table::Column>& columns, std::string_view name,
                        std::string_view contents) {
  const auto column = std::ranges::find(columns, name, &Table::Column::name);
  if (column == columns.end()) {
    fail(Kind::usage, "the table has no column '{}'{}", name, suggestion(name, names_of(columns)));
  }
  if (!std::holds_alternative<Values>(column->values)) {
    fail(Kind::usage, "the column '{}' does not hold {}", name, contents);
  }
  return std::get<Values>(column->values);
}

}  // namespace

Table::Table(std::vector<Column> columns) : columns_(std::move(columns)) {
  for (const Column& column : columns_) {
    if (length_of(column) != row_count()) {
      fail(Kind::usage, "the column '{}' has {} rows, but '{}' has {}", column.name,
           length_of(column), columns_.front().name, row_count());
    }
    if (std::ranges::count(columns_, column.name, &Column::name) > 1) {
      fail(Kind::usage, "the table has two columns named '{}'", column.name);
    }
  }
}

size_t Table::row_count() const { return columns_.empty() ? 0 : length_of(columns_.front()); }

const Table::Numbers& Table::numbers(std::string_view column) const {
  return values_in<Numbers>(columns_, column, "numbers");
}

const Table::Texts& Table::texts(std::string_view column) const {
  return values_in<Texts>(columns_, column, "text");
}

}  // namespace voxloom
