#include "presentation/text.hpp"

#include <cmath>

#include <fmt/format.h>

namespace presentation {

std::string joined(const Words& words, std::string_view separator) {
  return fmt::format("{}", fmt::join(words, separator));
}

std::string rows_text(const std::vector<Words>& rows, std::string_view indent) {
  std::vector<size_t> widths;
  for (const Words& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  std::string text;
  for (const Words& row : rows) {
    std::string line(indent);
    for (size_t column = 0; column < row.size(); ++column) {
      line += fmt::format("{:{}}", row[column], widths[column] + 2);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string size_text(int64_t bytes) {
  if (bytes < 1024) {
    return fmt::format("{} bytes", bytes);
  }
  const int power = std::ilogb(static_cast<double>(bytes)) / 10;
  return fmt::format("{:.1f} {}iB", std::ldexp(static_cast<double>(bytes), -10 * power),
                     " KMGTPE"[power]);
}

std::string shape_text(const voxloom::ImageInfo& info) {
  return fmt::format("{} {} {}", to_string(info.type), info.axes, fmt::join(info.shape, "x"));
}

}  // namespace presentation
