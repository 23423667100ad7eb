#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"

namespace python {
namespace {

using voxloom::Table;
using Numbers = nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/// From float64 arrays and lists of text.
void make_table(Table* table, const nb::dict& given) {
  std::vector<Table::Column> columns;
  for (const auto [name, values] : given) {
    Table::Column& column = columns.emplace_back(nb::cast<std::string>(name));
    if (nb::isinstance<nb::list>(values)) {
      column.values = nb::cast<Table::Texts>(values);
    } else {
      const auto numbers = nb::cast<Numbers>(values);
      column.values = Table::Numbers(numbers.data(), numbers.data() + numbers.size());
    }
  }
  new (table) Table(std::move(columns));
}

/// The arrays share the table's memory.
nb::dict columns_of(const Table& table) {
  nb::dict columns;
  for (const Table::Column& column : table.columns()) {
    if (const auto* numbers = std::get_if<Table::Numbers>(&column.values)) {
      columns[readable(column.name)] =
          nb::ndarray<nb::numpy, const double>(numbers->data(), {numbers->size()}, nb::find(table));
      continue;
    }
    nb::list texts;
    for (const std::string& text : std::get<Table::Texts>(column.values)) {
      texts.append(readable(text));
    }
    columns[readable(column.name)] = texts;
  }
  return columns;
}

}  // namespace

void bind_table(nb::module_& module) {
  nb::class_<Table>(module, "Table")
      .def("__init__", make_table)
      .def_prop_ro("row_count", &Table::row_count)
      .def("columns", columns_of);
}

}  // namespace python
