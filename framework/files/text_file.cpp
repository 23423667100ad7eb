#include "files/text_file.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include <iconv.h>

#include "diagnostics/errors.hpp"
#include "diagnostics/wording.hpp"

namespace voxloom::host {
namespace {

std::string from_utf16(std::string bytes, const std::filesystem::path& file) {
  std::string text(2 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  size_t unread = bytes.size();
  size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<intptr_t>(converter) != -1) {
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
  }
  if (unread != 0) {
    fail(Kind::usage, "{}: cannot convert it from UTF-16; save it as UTF-8", file.string());
  }
  text.resize(text.size() - room);
  return text;
}

}  // namespace

std::string read_text_file(const std::filesystem::path& file, size_t most_bytes) {
  std::ifstream stream(file, std::ios::binary);
  std::string text;
  std::array<char, 16384> block{};
  while (stream && text.size() <= most_bytes) {
    stream.read(block.data(), block.size());
    text.append(block.data(), stream.gcount());
  }
  if (!stream.is_open() || stream.bad()) {
    fail(Kind::usage, "cannot read {}: {}", file.string(), std::generic_category().message(errno));
  }
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    text = text.size() > most_bytes ? std::string(most_bytes + 1, ' ') : from_utf16(text, file);
  } else if (text.starts_with("\xef\xbb\xbf")) {
    text.erase(0, 3);
  }
  if (text.find('\n') == std::string::npos) {
    std::ranges::replace(text, '\r', '\n');
  }
  if (text.find('\0') != std::string::npos) {
    fail(Kind::usage, "{} is not a text file", file.string());
  }
  if (text.size() > most_bytes) {
    fail(Kind::usage, "{} is longer than {}", file.string(), size_text(most_bytes));
  }
  return text;
}

}  // namespace voxloom::host
