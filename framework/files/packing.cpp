#include "files/packing.hpp"

#include "diagnostics/errors.hpp"

namespace voxloom::host {
namespace {

/// Stands in a column of numbers where one of texts has its length.
constexpr int64_t holds_numbers = -1;

size_t padding_for(size_t bytes) { return (8 - bytes % 8) % 8; }

[[noreturn]] void fail_as_damaged() {
  fail(Kind::usage, "the bytes are damaged, or do not come from this version of Voxloom");
}

}  // namespace

void Packer::append(const void* data, size_t count) {
  bytes_.append(static_cast<const char*>(data), count);
  bytes_.append(padding_for(count), '\0');
}

Packer& Packer::text(std::string_view letters) {
  number(std::ssize(letters));
  append(letters.data(), letters.size());
  return *this;
}

Packer& Packer::table(const Table& table) {
  number(std::ssize(table.columns()));
  for (const Table::Column& column : table.columns()) {
    text(column.name);
    if (const auto* numbers = std::get_if<Table::Numbers>(&column.values)) {
      number(holds_numbers).number(std::ssize(*numbers));
      append(numbers->data(), std::span(*numbers).size_bytes());
    } else {
      texts(std::get<Table::Texts>(column.values));
    }
  }
  return *this;
}

std::string_view Unpacker::take(size_t bytes) {
  if (bytes + padding_for(bytes) > rest_.size()) {
    fail_as_damaged();
  }
  const std::string_view taken = rest_.substr(0, bytes);
  rest_.remove_prefix(bytes + padding_for(bytes));
  return taken;
}

size_t Unpacker::count() {
  const auto length = plain<uint64_t>();
  if (length > rest_.size()) {
    fail_as_damaged();
  }
  return length;
}

std::string Unpacker::text() { return std::string(take(count())); }

Table Unpacker::table() {
  std::vector<Table::Column> columns(count());
  for (Table::Column& column : columns) {
    column.name = text();
    if (Unpacker(rest_).number() != holds_numbers) {
      column.values = texts();
      continue;
    }
    number();
    const std::string_view bytes = take(count() * sizeof(double));
    auto& numbers = column.values.emplace<Table::Numbers>(bytes.size() / sizeof(double));
    bytes.copy(reinterpret_cast<char*>(numbers.data()), bytes.size());
  }
  return Table(std::move(columns));
}

}  // namespace voxloom::host
