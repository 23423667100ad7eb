// A plugin that links the other ITK and writes to std::cerr, as ITK does when it warns.
#include <iostream>

#include <voxloom/sdk/plugin.hpp>

VX_PLUGIN("talker", "1.0", plugin) {
  std::cerr << "The talker is loaded\n";
  plugin.add({.name = "unchanged", .summary = "Gives its input.", .expression = "image"});
}
