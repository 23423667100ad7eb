// Specialises a kernel: its types and constants, and the loads and stores of its images with the
// expressions that are fused into them. The text never depends on a size or on a constant's value.
#pragma once

#include "device/program_cache.hpp"
#include "execute/bound_program.hpp"

namespace voxloom::host {

class KernelWriter {
 public:
  explicit KernelWriter(const std::string& name);

  void add_type(const std::string& name, vx_type type);
  void add_constant(const std::string& name, int32_t value);
  void add_scalar(const std::string& name, const vx_scalar& value);
  void add_buffer(const std::string& name, uint32_t kind, const View& view);
  void add_shared(const std::string& name, vx_type type, uint32_t length);
  /// The kernel loads the program's results.
  void add_input(const std::string& name, const BoundProgram& load);
  /// The kernel stores values of `type`, which pass through the program to `target`.
  void add_output(const std::string& name, vx_type type, const BoundProgram& store,
                  const View& target);

  [[nodiscard]] const std::string& text() const { return source_.text; }
  /// Compiles `kernel` after the text so far, unless that was done before, and queues it.
  void launch(const char* kernel, const uint32_t* group_size, const uint32_t* groups, Lane& lane);

 private:
  /// The flat operands of a program, as parameters of its function and as what is passed for them.
  struct Arguments {
    std::string declared;
    std::string one;
    std::string four_loaded;
    std::vector<std::string> vectors;
  };

  void note_type(vx_type type);
  std::string new_scalar(const std::string& image, const vx_scalar& value);
  std::string new_index(const std::string& image, int64_t value);
  Arguments add_function(const std::string& image, const BoundProgram& bound);
  std::string neighbour_text(const std::string& image, const BoundProgram& bound, size_t operand);
  static std::string four_results(const std::string& image, vx_type type,
                                  const Arguments& arguments);

  KernelSource source_;
  std::vector<vx_slot_value> values_;
  /// For each image of the current function whose neighbours are read, the function that does so.
  std::map<std::pair<ValueId, uint32_t>, std::string> samplers_;
};

}  // namespace voxloom::host
