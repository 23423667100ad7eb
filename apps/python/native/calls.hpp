// Calls into the library that let other Python threads run, and that Ctrl-C can stop.
#pragma once

#include "bindings.hpp"

namespace python {

/// For Options::log. It never takes the GIL: warnings wait until a call returns.
void hold_warning(voxloom::LogLevel level, const std::string& message);

void run_without_gil(const std::function<void()>& body);
void run_interruptibly(const std::function<void(const std::stop_token&)>& body);

/// Gives what `body` does, which runs without the GIL.
template <class Body>
auto without_gil(const Body& body) {
  std::optional<decltype(body())> result;
  run_without_gil([&] { result.emplace(body()); });
  return std::move(*result);
}

/// The same for a body that takes a stop token. Ctrl-C requests the stop, and what Python's handler
/// raises is then thrown. If it raises nothing, a body that threw `cancelled` runs again.
template <class Body>
auto interruptibly(const Body& body) {
  std::optional<decltype(body(std::stop_token()))> result;
  run_interruptibly([&](const std::stop_token& stop) { result.emplace(body(stop)); });
  return std::move(*result);
}

}  // namespace python
