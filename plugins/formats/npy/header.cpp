#include "header.hpp"

#include <bit>
#include <charconv>

namespace npy {
namespace {

constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';

/// The text that follows a key of the header's dictionary.
std::string_view value_of(std::string_view text, const std::string& key) {
  const size_t found = text.find(key);
  const size_t colon = found == std::string_view::npos ? found : text.find(':', found);
  const size_t start =
      colon == std::string_view::npos ? colon : text.find_first_not_of(' ', colon + 1);
  if (start == std::string_view::npos) {
    throw vx::file_error("its header has no '" + key + "'");
  }
  return text.substr(start);
}

std::string type_code(vx_type type) {
  return vx::text(vx::is_float(type) ? 'f' : vx::is_signed(type) ? 'i' : 'u', vx::type_bytes(type));
}

void parse_type(std::string_view text, Header& header) {
  const std::string_view descr = text.substr(1, text.find(text[0], 1) - 1);
  const std::string_view code = descr.substr(std::min<size_t>(1, descr.size()));
  header.boolean = code == "b1";
  header.info.type = header.boolean ? VX_UINT8 : VX_NO_TYPE;
  for (vx_type type = VX_UINT8; type <= VX_FLOAT64; ++type) {
    header.info.type = code == type_code(type) ? type : header.info.type;
  }
  if (header.info.type == VX_NO_TYPE || text[0] == '[') {
    throw vx::file_error(vx::text("its elements are ",
                                  text[0] == '[' ? "records" : descr.substr(0, 20),
                                  "; save integers, float32, float64 or bool"));
  }
  header.swapped = (descr[0] == '<' || descr[0] == '>') && descr[0] != native_order;
}

void parse_shape(std::string_view text, vx_image_info& info) {
  std::vector<int64_t> shape;
  text = text.substr(0, text.find(')'));
  for (size_t at = 0; (at = text.find_first_not_of("(, L", at)) != std::string_view::npos;) {
    const auto [end, error] =
        std::from_chars(&text[at], text.data() + text.size(), shape.emplace_back());
    if (error != std::errc()) {
      throw vx::file_error("its header has a damaged shape");
    }
    at = end - text.data();
  }
  if (shape.empty() || shape.size() > VX_AXIS_COUNT) {
    throw vx::file_error(vx::text("it has ", shape.size(), " dimensions, and an image has 1 to 5"));
  }
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    vx::set_axis(info, static_cast<int>(axis), shape[shape.size() - 1 - axis]);
  }
}

}  // namespace

size_t header_bytes(std::string_view preamble) {
  if (preamble.size() < preamble_bytes || !preamble.starts_with(magic)) {
    throw vx::file_error(preamble.empty() ? "it is empty"
                                          : "it does not start as a .npy file does");
  }
  const auto byte = [&](size_t index) {
    return size_t{static_cast<unsigned char>(preamble[index])};
  };
  if (byte(6) < 1 || byte(6) > 3) {
    throw vx::file_error(vx::text("it has version ", byte(6), " of the .npy format, not 1 to 3"));
  }
  const size_t low = byte(8) | byte(9) << 8;
  return byte(6) == 1 ? 10 + low : 12 + (low | byte(10) << 16 | byte(11) << 24);
}

Header parse_header(std::string_view text) {
  Header header{vx::blank_info(), false, value_of(text, "fortran_order").starts_with("True"),
                false};
  parse_type(value_of(text, "descr"), header);
  parse_shape(value_of(text, "shape"), header.info);
  return header;
}

std::string header_text(const vx_image_info& info) {
  std::string text = vx::text("{'descr': '", vx::type_bytes(info.type) == 1 ? '|' : native_order,
                              type_code(info.type), "', 'fortran_order': False, 'shape': (");
  for (const char letter : vx::axes_text(info)) {
    text += vx::text(info.shape[vx::axis_letters.find(letter)], ", ");
  }
  text += ")}";
  text.resize(vx::round_up(10 + std::ssize(text) + 1, 64) - 10 - 1, ' ');
  text += '\n';
  return vx::text(magic, '\1', '\0', static_cast<char>(text.size() % 256),
                  static_cast<char>(text.size() / 256), text);
}

std::string_view axes_of_rank(size_t rank) { return std::string_view("tczyx").substr(5 - rank); }

}  // namespace npy
