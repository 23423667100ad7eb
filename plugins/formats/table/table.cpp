// Tables as CSV, TSV and JSON.
#include <nlohmann/json.hpp>

#include <voxloom/sdk/parallel.hpp>
#include <voxloom/sdk/plugin.hpp>

#include "storage/file.hpp"
#include "storage/numbers.hpp"

namespace table {
namespace {

using Columns = std::vector<vx_column>;

/// Text with a separator between cells, quoted as in RFC 4180.
template <char separator>
class Delimited {
 public:
  explicit Delimited(const Columns& columns) : columns_(columns) {}

  [[nodiscard]] std::string opening() const {
    return line([](std::string& text, const vx_column& column) { append_text(text, column.name); });
  }
  [[nodiscard]] std::string row(int64_t index) const {
    return line([&](std::string& text, const vx_column& column) {
      if (column.texts != nullptr) {
        append_text(text, column.texts[index]);
      } else {
        append_number(text, column.numbers[index]);
      }
    });
  }
  static std::string closing() { return ""; }

 private:
  template <class Append>
  [[nodiscard]] std::string line(const Append& append_cell) const {
    std::string text;
    text.reserve(16 * columns_.size());
    for (const vx_column& column : columns_) {
      if (&column != columns_.data()) {
        text += separator;
      }
      append_cell(text, column);
    }
    // Readers skip an empty line, so a lone empty cell is quoted.
    text += text.empty() && !columns_.empty() ? "\"\"\n" : "\n";
    return text;
  }

  static bool looks_like_formula(std::string_view cell) {
    const std::string_view visible = storage::trimmed(cell);
    return cell.starts_with('\t') || cell.starts_with('\r') ||
           (visible.find_first_of("=+-@") == 0 && !storage::number_in<double>(visible));
  }

  static void append_text(std::string& text, std::string_view cell) {
    // Spreadsheets in many locales also split at semicolons.
    const bool quoted = cell.find_first_of("\"\r\n\t;") != std::string_view::npos ||
                        cell.find(separator) != std::string_view::npos;
    text += quoted ? "\"" : "";
    text += looks_like_formula(cell) ? "'" : "";
    for (const char letter : cell) {
      text.append(letter == '"' ? 2 : 1, letter);
    }
    text += quoted ? "\"" : "";
  }

  /// Python, pandas and R all read these spellings.
  static void append_number(std::string& text, double value) {
    if (std::isfinite(value)) {
      storage::append_number(text, value);
    } else {
      text += std::isnan(value) ? "NaN" : value > 0 ? "Inf" : "-Inf";
    }
  }

  const Columns& columns_;
};

/// A list with an object for each row.
class Json {
 public:
  explicit Json(const Columns& columns) : columns_(columns) {
    for (const vx_column& column : columns) {
      keys_.push_back((keys_.empty() ? "" : ", ") + quoted(column.name) + ": ");
    }
  }

  static std::string opening() { return "["; }
  [[nodiscard]] std::string row(int64_t index) const {
    std::string text = index == 0 ? "\n{" : ",\n{";
    for (size_t place = 0; place < columns_.size(); ++place) {
      const vx_column& column = columns_[place];
      text += keys_[place];
      if (column.texts != nullptr) {
        text += quoted(column.texts[index]);
      } else if (std::isfinite(column.numbers[index])) {
        storage::append_number(text, column.numbers[index]);
      } else {
        text += "null";
      }
    }
    text += '}';
    return text;
  }
  static std::string closing() { return "\n]\n"; }

 private:
  /// Texts are often parts of file names, which need not be UTF-8.
  static std::string quoted(const char* text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }

  const Columns& columns_;
  std::vector<std::string> keys_;
};

/// Every thread words a block of rows, and the blocks are then written in order.
template <class Syntax>
void write(const vx_host* host, const char* path, const vx_table& table) {
  constexpr int64_t rows_per_block = 8192;
  Columns columns;
  for (const vx_column* const* column = table.columns; *column != nullptr; ++column) {
    columns.push_back(vx::widened(*column));
  }
  const Syntax syntax(columns);
  storage::File file(path, storage::File::new_file);
  file.append(syntax.opening());
  const int64_t rows_per_round = rows_per_block * vx::thread_count(host);
  for (int64_t start = 0; start < table.row_count; start += rows_per_round) {
    const int64_t rows = std::min(rows_per_round, table.row_count - start);
    std::vector<std::string> blocks(vx::divide_up(rows, rows_per_block));
    vx::parallel_ranges(host, rows, rows_per_block, [&](int64_t first, int64_t last, int) {
      std::string block;
      for (int64_t row = first; row < last; ++row) {
        block += syntax.row(start + row);
      }
      blocks[first / rows_per_block] = std::move(block);
    });
    for (const std::string& block : blocks) {
      file.append(block);
    }
  }
  file.append(Syntax::closing());
  file.close();
}

template <class Syntax>
vx_format format(const char* name, const char* summary, const char* extension) {
  static const std::array<const char*, 2> extensions = {extension, nullptr};
  vx_format result = vx::format(name, summary, extensions.data());
  result.write_table = [](const vx_host* host, const char* path, const vx_table* table,
                          const vx_sink* sink) {
    return vx::guard(sink, [&] { write<Syntax>(host, path, vx::widened(table)); });
  };
  return result;
}

}  // namespace
}  // namespace table

VX_PLUGIN("table", VOXLOOM_VERSION, plugin) {
  plugin.add(table::format<table::Delimited<','>>("csv", "Comma-separated tables.", ".csv"));
  plugin.add(table::format<table::Delimited<'\t'>>("tsv", "Tab-separated tables.", ".tsv"));
  plugin.add(table::format<table::Json>("json", "Tables as a list of objects.", ".json"));
}
