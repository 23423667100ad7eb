// What a pipeline would do with its first item.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <voxloom/image.hpp>

namespace voxloom {

struct Explanation {
  /// An input, or what a stage makes. Values within a fused stage are not among them.
  struct Value {
    std::string name;
    std::string kind;  ///< "image", "table" or "scalar"
    ImageInfo info;
    int64_t bytes = 0;
    /// A device's id, "file", "scratch file", or "tiles" if it is never whole.
    std::string home;
    /// The names under which it is an output.
    std::vector<std::string> outputs;
  };

  /// Between a value's home and a stage's device.
  struct Transfer {
    std::string value;
    std::string from;
    std::string to;
    /// Without the halos of tiles.
    int64_t bytes = 0;
  };

  /// What computes as one fused unit.
  struct Stage {
    /// The ids of the steps that it computes, in whole or in part.
    std::vector<std::string> steps;
    /// The same, with the parts of composite steps.
    std::vector<std::string> parts;
    /// Empty for an expression.
    std::string operation;
    std::string device;
    /// Identical devices that take some of its tiles.
    std::vector<std::string> sharing_devices;
    /// Indices into `values`.
    std::vector<size_t> reads;
    std::vector<size_t> makes;
    /// In each volume of a time point and channel; 1 when untiled.
    int64_t tiles = 1;
    /// Slowest axis first, without the halo.
    std::vector<int64_t> tile_shape;
    /// Memory for the tiles in flight, besides the values that lie on the device.
    int64_t working_bytes = 0;
    std::vector<Transfer> transfers;
    /// Why it is on its device, and why its result is not fused.
    std::vector<std::string> notes;
    /// Its fused expressions, as instruction lists and in the kernel dialect.
    std::string instructions;
    std::string source;
  };

  std::vector<Value> values;
  std::vector<Stage> stages;
  /// By device id.
  std::map<std::string, int64_t> peak_bytes;
  /// Steps that were left out, and why.
  std::vector<std::string> notes;
};

}  // namespace voxloom
