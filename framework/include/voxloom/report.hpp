// What batches and benchmarks give back.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <voxloom/image.hpp>

namespace voxloom {

/// A small colour picture of an item's middle plane, with outlines around labelled objects.
struct Thumbnail {
  std::string caption;
  Image picture;
};

struct ItemReport {
  enum class Status { done, skipped, failed };

  std::map<std::string, std::string> wildcards;
  std::map<std::string, std::filesystem::path> inputs;
  std::map<std::string, std::filesystem::path> outputs;
  /// Those that its row of a manifest sets, as they were written.
  std::map<std::string, std::string> parameters;
  Status status = Status::done;
  /// It counts as failed, but was only stopped or never started.
  bool cancelled = false;
  std::string error;
  std::string device;
  double seconds = 0;
};

/// A piece of work, timed by the device that did it.
struct Span {
  /// A stage's steps, or the value that was moved.
  std::string name{};
  std::string kind{};  ///< "compute", "transfer", "read" or "write"
  std::string device{};
  /// Spans with different numbers may overlap.
  int queue = 0;
  double start_ms = 0;
  double duration_ms = 0;
  /// Of the images that it reads and writes, each counted once.
  int64_t bytes = 0;
};

struct Report {
  /// In item order.
  std::vector<ItemReport> items;
  /// Failures that belong to no one item, such as that of writing a gathered table.
  std::vector<std::string> errors;
  std::vector<Span> spans;
  /// The steps and functions with the pipeline's parameters filled in, as JSON.
  std::string pipeline;
  /// From the first item's start to the last table's end.
  double seconds = 0;
};

struct Benchmark {
  std::string device;
  std::string device_name;
  /// The first run, which compiles and allocates.
  double first_ms = 0;
  double median_ms = 0;
  double min_ms = 0;
  /// The median with the inputs in host memory, and the results brought back there.
  double host_ms = 0;
  /// Bytes read plus bytes written by a plain copy on the device, for comparison.
  double copy_gb_s = 0;
};

}  // namespace voxloom
