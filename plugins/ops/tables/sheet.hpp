// A table that an operation puts together from the columns of others.
#pragma once

#include <voxloom/sdk/table.hpp>

namespace tables {

using Rows = std::vector<int64_t>;

/// Stands for a row that is missing, whose cells are NaN or empty.
inline constexpr int64_t no_row = -1;

class Sheet {
 public:
  /// It takes the place of a column with the same name.
  void put(std::string name, std::vector<double> numbers) {
    put({std::move(name), std::move(numbers)});
  }
  /// Its texts must outlive the sheet.
  void put(std::string name, const vx_column& source, const Rows& rows);
  void put_all(const vx_table& source, const Rows& rows);
  [[nodiscard]] bool has(const std::string& name) const {
    return std::ranges::count(columns_, name, &Column::name) > 0;
  }

  /// Makes it the call's output.
  void set(const vx::Call& call) const;

 private:
  struct Column {
    std::string name;
    std::vector<double> numbers{};
    std::vector<const char*> texts{};
  };

  void put(Column column);

  std::vector<Column> columns_;
};

}  // namespace tables
