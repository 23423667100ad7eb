// Tables on their way to and from plugins, and tables that grow.
#pragma once

#include <optional>

#include <voxloom/abi/host.h>
#include <voxloom/abi/table.h>
#include <voxloom/table.hpp>

namespace voxloom::host {

using Columns = std::vector<Table::Column>;

Table copy_of(const vx_table* table, const vx_host* host);

/// Lends a table, which must outlive it, to a plugin.
class TableView {
 public:
  explicit TableView(const Table& table);
  TableView(const TableView&) = delete;
  TableView& operator=(const TableView&) = delete;

  [[nodiscard]] const vx_table* abi() const { return &abi_; }

 private:
  std::vector<std::vector<const char*>> texts_;
  std::vector<vx_column> columns_;
  std::vector<const vx_column*> list_;
  vx_table abi_{};
};

/// Puts tables below one another. Where one lacks a column, its rows hold NaN or no text.
class TableStack {
 public:
  /// Each of `keys` holds one value, which leads all of the table's rows.
  void append(const Columns& keys, Table table);
  Table take() { return only_ ? std::move(*only_) : Table(std::move(columns_)); }

 private:
  void add_rows(const Columns& keys, const Table& table);
  Table::Column& column_like(const Table::Column& model);

  /// A first table without keys, which needs no copy unless another comes.
  std::optional<Table> only_;
  Columns columns_;
  size_t rows_ = 0;
};

}  // namespace voxloom::host
