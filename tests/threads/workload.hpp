// Work, and threads to do it on.
#pragma once

#include <iterator>
#include <latch>
#include <thread>

#include "support/devices.hpp"
#include "support/volume.hpp"

namespace threads {

/// Large enough for several tasks in each loop.
inline voxloom::Image input_image() {
  return support::random_image({23, 67, 131}, voxloom::PixelType::uint16);
}

inline voxloom::Image image_from(const voxloom::Context& context, const std::string& steps,
                                 const voxloom::Image& input) {
  return std::get<voxloom::Image>(support::run_steps(context, steps, {{"a", input}}));
}

/// Whole-number steps, on which all devices agree exactly.
inline voxloom::Image filtered(const voxloom::Context& context, const voxloom::Image& input) {
  return image_from(context,
                    "[{op: dilate, in: a, radius: 1}, {op: expr, code: 'a % 251', type: uint16}]",
                    input);
}

/// Runs `body(index)` on `count` threads that start together. An exception fails the test.
inline void at_once(int count, const std::function<void(int)>& body) {
  std::latch ready(count);
  std::vector<std::jthread> running;
  running.reserve(count);
  for (int index = 0; index < count; ++index) {
    running.emplace_back([&, index] {
      ready.arrive_and_wait();
      EXPECT_NO_THROW(body(index));
    });
  }
}

/// An executor with a new thread for each task.
inline voxloom::Executor thread_per_task(int workers) { return {workers, at_once}; }

/// For a layer's name, or "custom".
inline voxloom::Options layer_options(const std::string& layer, int thread_count) {
  if (layer == "custom") {
    return {.device = "cpu", .executor = thread_per_task(thread_count)};
  }
  return {.device = "cpu", .threads = thread_count, .threading = layer};
}

/// The layers that were built.
inline std::vector<std::string> layer_names() {
  std::istringstream words("builtin custom " VOXLOOM_PLUGIN_LAYERS);
  return {std::istream_iterator<std::string>(words), {}};
}

}  // namespace threads
