#include "nrrd_lines.hpp"

#include <iomanip>
#include <iterator>

#include <NrrdIO.h>

#include "storage/numbers.hpp"

namespace itk_formats {
namespace {

constexpr int64_t longest_header = 16 << 20;
constexpr size_t longest_field = 800;
constexpr int64_t most_data_files = 100'000;

vx::Error damaged(std::string_view line, std::string_view cause) {
  return vx::file_error(vx::text("its header is damaged: '", line.substr(0, 80), "' ", cause));
}

/// Those before the first empty one, whose end it gives. They may end with CR, LF or both.
std::vector<std::string> lines_of(const storage::File& file, int64_t& end) {
  for (int64_t bytes = 1 << 16; bytes <= longest_header; bytes *= 16) {
    const std::string head = file.head(bytes);
    std::vector<std::string> lines;
    size_t at = 0;
    for (bool ended = false; !ended && at < head.size();) {
      const size_t stop = std::min(head.find_first_of("\r\n", at), head.size());
      ended = stop == at;
      if (!ended && head[at] != '#') {
        lines.push_back(head.substr(at, stop - at));
      }
      at = std::min(stop + (head.compare(stop, 2, "\r\n") == 0 ? 2 : 1), head.size());
    }
    if (std::cmp_less(at, bytes)) {
      end = static_cast<int64_t>(at);
      return lines;
    }
  }
  throw vx::file_error("its header is longer than 16 MiB");
}

int64_t number_of(std::string_view word, int64_t least, std::string_view line) {
  const std::optional<int64_t> number = storage::number_in<int64_t>(storage::trimmed(word));
  if (!number || *number < least) {
    throw damaged(line, "has a wrong number");
  }
  return *number;
}

/// "a%03d.raw 1 9 2". Nothing if the words are no pattern.
std::vector<std::string> numbered_files(const std::vector<std::string>& words,
                                        std::string_view line) {
  const std::string& pattern = words[0];
  const size_t start = pattern.find('%');
  const size_t last = pattern.find_first_not_of("0123456789", start + 1);
  if (words.size() < 4 || start == std::string::npos || last == std::string::npos ||
      pattern[last] != 'd') {
    return {};
  }
  const auto number = [&](size_t index) { return number_of(words[index], INT32_MIN, line); };
  const int64_t width = number_of('0' + pattern.substr(start + 1, last - start - 1), 0, line);
  if (std::max({number(1), number(2), number(3)}) > INT32_MAX || number(3) == 0 || width > 32 ||
      (number(2) - number(1)) * (number(3) < 0 ? -1 : 1) < 0 ||
      pattern.find('%', last) != std::string::npos) {
    throw damaged(line, "is no pattern like 'a%03d.raw 1 9 1'");
  }
  const int64_t count = (number(2) - number(1)) / number(3) + 1;
  const bool zeros = pattern[start + 1] == '0';
  std::vector<std::string> names;
  for (int64_t index = 0; index < std::min(count, most_data_files + 1); ++index) {
    names.push_back(vx::text(pattern.substr(0, start), zeros ? std::internal : std::right,
                             std::setfill(zeros ? '0' : ' '), std::setw(static_cast<int>(width)),
                             number(1) + index * number(3), pattern.substr(last + 1)));
  }
  return names;
}

/// Whether the lines that follow are a list of files.
bool read_data_files(const std::string& value, std::string_view line, NrrdLines& header) {
  std::istringstream stream(value);
  const std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
  if (words.empty() || !header.data_files.empty()) {
    throw damaged(line, "names no file, or is the second of its kind");
  }
  const bool is_list = words[0] == "LIST";
  header.data_files = numbered_files(words, line);
  if (is_list || !header.data_files.empty()) {
    const size_t place = is_list ? 1 : 4;
    header.axes_per_file = words.size() > place ? number_of(words[place], 1, line) : 0;
  } else {
    header.data_files = {value};
  }
  return is_list;
}

/// The same, for any line.
bool read_line(const std::string& line, NrrdLines& header) {
  const size_t colon = line.find(": ");
  const int field = colon < longest_field ? airEnumVal(nrrdField, line.substr(0, colon).c_str())
                                          : int{nrrdField_unknown};
  if (field == nrrdField_unknown && line.find(":=") == std::string::npos) {
    throw damaged(line, "is no field of NRRD");
  }
  if (field == nrrdField_unknown || field == nrrdField_content || field == nrrdField_sample_units) {
    return false;
  }
  if (line.size() > longest_field) {
    throw damaged(line, vx::text("and the rest of its line are over ", longest_field, " bytes"));
  }
  const std::string value(storage::trimmed(std::string_view(line).substr(colon + 2)));
  switch (field) {
    case nrrdField_data_file: return read_data_files(value, line, header);
    case nrrdField_line_skip: header.line_skip = number_of(value, 0, line); break;
    case nrrdField_byte_skip: header.byte_skip = number_of(value, -1, line); break;
    default: header.for_library += line + '\n';
  }
  return false;
}

}  // namespace

NrrdLines read_nrrd_lines(const storage::File& file) {
  NrrdLines header;
  const std::vector<std::string> lines = lines_of(file, header.end);
  header.for_library = lines.at(0).substr(0, longest_field) + '\n';
  bool in_list = false;
  for (const std::string& line : std::span(lines).subspan(1)) {
    if (line.find('\0') != std::string::npos) {
      throw damaged(line.substr(0, line.find('\0')), "is followed by bytes that are no text");
    }
    if (in_list) {
      header.data_files.push_back(line);
    } else {
      in_list = read_line(line, header);
    }
    if (std::ssize(header.data_files) > most_data_files) {
      throw vx::file_error(vx::text("it names more than ", most_data_files, " data files"));
    }
  }
  header.for_library += '\n';
  return header;
}

}  // namespace itk_formats
