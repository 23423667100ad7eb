// Shorthands for throwing.
#pragma once

#include <string>
#include <utility>

#include <fmt/core.h>

#include <voxloom/error.hpp>

namespace voxloom::host {

using Kind = Error::Kind;

template <class... Arguments>
[[noreturn]] void fail(Kind kind, fmt::format_string<Arguments...> format,
                       Arguments&&... arguments) {
  throw Error(kind, fmt::format(format, std::forward<Arguments>(arguments)...));
}

/// The exception that is being handled, as an Error.
Error current_error();

}  // namespace voxloom::host
