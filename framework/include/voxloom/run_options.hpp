// Watching a run in memory, stopping it, and computing only a part of its results.
#pragma once

#include <functional>
#include <map>
#include <stop_token>

#include <voxloom/image.hpp>
#include <voxloom/table.hpp>

namespace voxloom {

/// A box of voxels, with an entry for each of the image's axes, slowest first.
struct Region {
  std::vector<int64_t> start;
  std::vector<int64_t> shape;
};

using Regions = std::map<std::string, Region>;

/// Says that an input is only a part of a larger image.
struct Part {
  ImageInfo whole;
  std::vector<int64_t> start;
};

struct RunOptions {
  /// Once a stop is requested, the run throws an Error of the kind `cancelled`.
  std::stop_token stop{};
  /// Called on the calling thread, with rising shares below 1. It must not throw or use the
  /// context.
  std::function<void(double)> on_progress{};
  /// The wanted region of each of these outputs. The result holds that region of the whole result,
  /// with its origin moved to suit.
  Regions regions{};
  /// By the input's name. Each must cover what Outline::needed says.
  std::map<std::string, Part> parts{};
  /// The inputs that are tables. A lone number in a column "value" also serves as a scalar.
  std::map<std::string, Table> tables{};
  /// A selector for this run alone, in place of the context's.
  std::string device{};
  /// Whether a result that would share an input's pixels gets a copy, so that those may change.
  bool detach = false;
};

/// What a pipeline would make of some inputs.
struct Outline {
  /// Of each output that is an image.
  std::map<std::string, ImageInfo> images;
  /// The outputs that are tables.
  std::vector<std::string> tables;
  /// The region of each input on which the wanted results depend.
  Regions needed;
};

}  // namespace voxloom
