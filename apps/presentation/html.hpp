// Pieces of web pages.
#pragma once

#include <string>
#include <string_view>

namespace presentation {

/// Safe as an element's text and as a quoted attribute.
std::string escaped(std::string_view text);

/// "data:TYPE;base64,..."
std::string data_url(std::string_view media_type, std::string_view bytes);

}  // namespace presentation
