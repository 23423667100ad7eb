#include "batch/sheet.hpp"

#include <algorithm>

#include "diagnostics/wording.hpp"
#include "files/text_file.hpp"

namespace voxloom::host {
namespace {

constexpr size_t most_bytes = size_t{128} << 20;
constexpr size_t most_columns = 1000;
/// Besides the heading.
constexpr size_t most_rows = 1'000'000;
constexpr size_t most_cells = 10'000'000;

class SheetReader {
 public:
  explicit SheetReader(Position start) : at_(std::move(start)), text_(at_.source->text) {
    if (text_.starts_with("sep=") && text_.size() > 4) {  // Excel's own hint.
      separator_ = text_[4];
      at_.offset = 5;
      return;
    }
    const size_t first = std::min(text_.find_first_not_of(" \r\n"), text_.size());
    const std::string_view heading =
        text_.substr(first, text_.find_first_of("\r\n", first) - first);
    for (const char candidate : {';', '\t'}) {
      separator_ = heading.find(candidate) != std::string_view::npos ? candidate : separator_;
    }
  }

  template <class Visit>
  void for_each_row(const Visit& visit) {
    SheetRow row;
    for (; at_.offset <= text_.size(); ++at_.offset) {
      row.push_back(cell());
      if (row.size() > most_columns) {
        fail_at(at_, "a row has at most {} cells", most_columns);
      }
      if (next() != separator_) {
        if (std::ranges::any_of(row, [](const Node& node) { return !node.text.empty(); })) {
          visit(row);
        }
        row.clear();
      }
    }
  }

 private:
  [[nodiscard]] char next() const { return at_.offset < text_.size() ? text_[at_.offset] : '\n'; }

  Node cell() {
    while (next() == ' ') {
      ++at_.offset;
    }
    const Position start = at_;
    std::string text;
    for (bool opens = true; next() == '"'; opens = false) {
      const size_t close = text_.find('"', at_.offset + 1);
      if (close == std::string_view::npos) {
        fail_at(start, "this quote is never closed");
      }
      text += text_.substr(at_.offset + (opens ? 1 : 0), close - at_.offset - (opens ? 1 : 0));
      at_.offset = close + 1;
    }
    for (; next() != separator_ && next() != '\n' && next() != '\r'; ++at_.offset) {
      text += next();
    }
    return scalar_node(trimmed(text), start);
  }

  Position at_;
  std::string_view text_;
  char separator_ = ',';
};

/// It keeps no row, so a file that is too large takes no memory beyond its text.
void check_size(const Position& start) {
  size_t rows = 0;
  size_t columns = 0;
  SheetReader(start).for_each_row([&](const SheetRow& row) {
    columns = std::max(columns, row.size());
    ++rows;
    if (rows > 1 + most_rows || rows * columns > most_cells) {
      fail_at(row[0].position, "a manifest has at most {} rows and {} cells; split it", most_rows,
              most_cells);
    }
  });
}

}  // namespace

std::vector<SheetRow> read_sheet(const std::filesystem::path& file) {
  const Position start = start_of(file.string(), read_text_file(file, most_bytes));
  check_size(start);
  std::vector<SheetRow> rows;
  SheetReader(start).for_each_row([&](SheetRow& row) { rows.push_back(std::move(row)); });
  return rows;
}

}  // namespace voxloom::host
