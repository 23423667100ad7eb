#include "presentation/html.hpp"

#include <boost/beast/core/detail/base64.hpp>
#include <fmt/format.h>

namespace presentation {

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const bool special = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    result += special ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return result;
}

std::string data_url(std::string_view media_type, std::string_view bytes) {
  namespace base64 = boost::beast::detail::base64;
  std::string text(base64::encoded_size(bytes.size()), '=');
  base64::encode(text.data(), bytes.data(), bytes.size());
  return fmt::format("data:{};base64,{}", media_type, text);
}

}  // namespace presentation
