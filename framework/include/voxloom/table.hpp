#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <voxloom/error.hpp>

namespace voxloom {

/// Named columns of equal length.
class VOXLOOM_API Table {
 public:
  using Numbers = std::vector<double>;
  using Texts = std::vector<std::string>;

  struct Column {
    std::string name;
    std::variant<Numbers, Texts> values;
  };

  Table() = default;
  explicit Table(std::vector<Column> columns);

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] size_t row_count() const;
  [[nodiscard]] const Numbers& numbers(std::string_view column) const;
  [[nodiscard]] const Texts& texts(std::string_view column) const;

 private:
  std::vector<Column> columns_;
};

}  // namespace voxloom
