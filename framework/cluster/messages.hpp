// What a scheduler carries between the coordinator and the workers.
#pragma once

#include <optional>

#include "diagnostics/errors.hpp"
#include "files/packing.hpp"

namespace voxloom::host {

/// A shape that depends on the data ends a segment of an item's plan. A segment is planned in its
/// round 0, and each later round starts when all tasks of the one before have ended.
struct RoundId {
  int64_t item = 0;
  int64_t segment = 0;
  int64_t round = 0;

  bool operator==(const RoundId&) const = default;
};

struct TaskId {
  /// The run's, which holds all else that a worker has to know.
  std::filesystem::path folder;
  RoundId round{};
  int64_t index = 0;
};

struct Reply {
  std::optional<Error> error{};
  std::string device{};
  double seconds = 0;
  std::string contents{};
};

/// The contents of the reply to round 0.
struct Schedule {
  struct Entry {
    std::string name;
    int64_t tasks = 0;
  };

  /// Of the rounds from 1 on.
  std::vector<Entry> rounds{};
  /// Whether the segment's last round makes the outputs.
  bool is_last = false;
  /// What other workers need to arrive at the same plan, and to see that they have.
  int64_t memory = 0;
  std::string fingerprint{};
};

std::string packed(const TaskId& task);
std::string packed(const Reply& reply);
std::string packed(const Schedule& schedule);
TaskId unpack_task(const std::string& bytes);
Reply unpack_reply(const std::string& bytes);
Schedule unpack_schedule(const std::string& bytes);

Packer versioned_packer();
/// Throws if another version of Voxloom packed the bytes.
Unpacker versioned_unpacker(const std::string& bytes);

}  // namespace voxloom::host
