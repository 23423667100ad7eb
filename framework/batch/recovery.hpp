// Does work again when a device runs out of memory or fails.
#pragma once

#include <shared_mutex>

#include "batch/runtime.hpp"

namespace voxloom::host {

/// Where one try of some work runs.
struct Attempt {
  Devices devices;
  DeviceBytes limits{};
  /// What its plans take.
  DeviceBytes peaks{};

  /// Plans for these devices and limits, whatever `request` says of them.
  Plan plan(Graph graph, PlanRequest request, DeviceList& list);
};

/// What is learnt about a device lasts as long as this object. Any thread may use it.
class Recovery {
 public:
  struct Policy {
    /// Those that may take over from each other. The CPU comes after them, if falling back is on.
    Devices devices{};
    /// Whether several threads call `run` at once, and so share the devices' memory.
    bool concurrent = false;
    /// Whether work also leaves a device that fails. The caller must then pass on `failures`.
    bool outlives_devices = false;
  };

  Recovery(Runtime& runtime, Policy policy) : runtime_(runtime), policy_(std::move(policy)) {}

  /// Calls `work`, which starts afresh each time, until it returns or nothing is left to try.
  void run(Devices devices, const std::function<void(Attempt&)>& work);
  /// A line for each device that failed, and whose work moved.
  Names failures();

 private:
  struct Course;

  Course start(Devices devices);
  void take_turn(Course& course, const std::function<void(Attempt&)>& work);
  void note_success(const Course& course);
  /// These change the course, or else give false.
  bool after_shortage(Course& course, const Error& error);
  bool after_failure(Course& course, const Error& error);
  bool leave(Course& course, const DevicePointer& device);
  bool is_set_aside(const DevicePointer& device);

  Runtime& runtime_;
  Policy policy_;
  /// An attempt that runs alone holds `memory_` exclusively. The turnstile keeps it from starving.
  std::mutex turnstile_;
  std::shared_mutex memory_;
  /// Guards what follows.
  std::mutex mutex_;
  /// Those within which work has succeeded after a shortage.
  DeviceBytes limits_;
  std::map<DevicePointer, int> failures_in_a_row_;
  std::map<std::string, std::string> failures_;
};

}  // namespace voxloom::host
