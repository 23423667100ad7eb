#include "batch/sheet.hpp"

#include <algorithm>

#include "diagnostics/wording.hpp"
#include "files/text_file.hpp"

namespace voxloom::host {
namespace {

constexpr size_t most_bytes = size_t{256} << 20;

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

  std::vector<SheetRow> rows() {
    std::vector<SheetRow> all;
    SheetRow row;
    for (; at_.offset <= text_.size(); ++at_.offset) {
      row.push_back(cell());
      if (next() != separator_) {
        if (std::ranges::any_of(row, [](const Node& node) { return !node.text.empty(); })) {
          all.push_back(std::move(row));
        }
        row.clear();
      }
    }
    return all;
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

}  // namespace

std::vector<SheetRow> read_sheet(const std::filesystem::path& file) {
  return SheetReader(start_of(file.string(), read_text_file(file, most_bytes))).rows();
}

}  // namespace voxloom::host
