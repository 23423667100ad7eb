// Computing one tile: scratch memory, kernel launches, rows and results.
#pragma once

#include <initializer_list>
#include <span>
#include <vector>

#include <voxloom/sdk/parallel.hpp>
#include <voxloom/sdk/step.hpp>

namespace vx {

/// Memory on the call's device, from the host's pool.
template <class T>
class Scratch {
 public:
  Scratch(const vx_call* call, int64_t count) : call_(call), count_(count) {
    void* data = nullptr;
    check(call->allocate(call->self, count * sizeof(T), &handle_, &data));
    data_ = static_cast<T*>(data);
  }
  Scratch(Scratch&& other) noexcept { swap(other); }
  Scratch& operator=(Scratch&& other) noexcept {
    swap(other);
    return *this;
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (call_ != nullptr) {
      call_->release(call_->self, handle_);
    }
  }

  [[nodiscard]] uint32_t handle() const { return handle_; }
  [[nodiscard]] int64_t size() const { return count_; }
  /// On a native device only.
  [[nodiscard]] T* data() const { return data_; }

  void fill(uint32_t word) const { check(call_->fill(call_->self, handle_, word)); }
  void upload(std::span<const T> values) const {
    check(call_->upload(call_->self, handle_, 0, values.data(), values.size_bytes()));
  }
  [[nodiscard]] std::vector<T> download(int64_t first, int64_t count) const {
    std::vector<T> values(count);
    check(
        call_->download(call_->self, handle_, first * sizeof(T), values.data(), count * sizeof(T)));
    return values;
  }
  [[nodiscard]] std::vector<T> download() const { return download(0, count_); }

 private:
  void swap(Scratch& other) noexcept {
    std::swap(call_, other.call_);
    std::swap(count_, other.count_);
    std::swap(handle_, other.handle_);
    std::swap(data_, other.data_);
  }

  const vx_call* call_ = nullptr;
  int64_t count_ = 0;
  uint32_t handle_ = 0;
  T* data_ = nullptr;
};

/// Reads runs of an input on a native device, from any thread.
template <class T>
class Reader {
 public:
  explicit Reader(const vx_rows* rows) : rows_(rows) {}

  /// The elements, where they lie or else copied to `spare`, which holds `count`.
  const T* read(int64_t first, int64_t count, T* spare) const {
    if (rows_->data != nullptr) {
      return static_cast<const T*>(rows_->data) + first;
    }
    copy(first, count, spare);
    return spare;
  }
  void copy(int64_t first, int64_t count, T* values) const {
    check(rows_->read(rows_->self, first, count, values));
  }

 private:
  const vx_rows* rows_;
};

/// Writes runs of an output on a native device, from any thread.
template <class T>
class Writer {
 public:
  explicit Writer(const vx_rows* rows) : rows_(rows) {}

  /// Has `produce(T*)` make the elements, where they belong or else in `spare`.
  template <class Produce>
  void write(int64_t first, int64_t count, T* spare, const Produce& produce) const {
    if (rows_->data != nullptr) {
      produce(static_cast<T*>(rows_->data) + first);
    } else {
      produce(spare);
      check(rows_->write(rows_->self, first, count, spare));
    }
  }
  void copy(int64_t first, int64_t count, const T* values) const {
    check(rows_->write(rows_->self, first, count, values));
  }

 private:
  const vx_rows* rows_;
};

/// What a declaration of a kernel is bound to: a number, scratch memory, or one of those below.
class Bound {
 public:
  Bound(uint32_t kind, uint32_t index) : kind_(kind), index_(index) {}
  Bound(vx_scalar number) : number_(number) {}
  template <class T>
    requires std::is_arithmetic_v<T>
  Bound(T number) : number_(scalar(number)) {}
  template <class T>
  Bound(const Scratch<T>& scratch) : kind_(VX_BIND_SCRATCH), index_(scratch.handle()) {}

  [[nodiscard]] vx_binding named(const char* name) const {
    return {sizeof(vx_binding), kind_, name, index_, number_};
  }

 private:
  uint32_t kind_ = VX_BIND_NUMBER;
  uint32_t index_ = 0;
  vx_scalar number_{};
};

inline Bound input(uint32_t index = 0) { return {VX_BIND_INPUT, index}; }
inline Bound output(uint32_t index = 0) { return {VX_BIND_OUTPUT, index}; }
inline Bound type(vx_type pixel_type) { return {VX_BIND_TYPE, pixel_type}; }

/// At least `threads` threads along each axis, in whole groups: kernels check their own bounds.
struct Grid {
  std::array<int64_t, 3> threads;
  std::array<int64_t, 3> group;
};

inline Grid line_grid(int64_t threads, int64_t group = 128) {
  return {{threads, 1, 1}, {group, 1, 1}};
}

/// A thread for each voxel of a volume.
inline Grid voxel_grid(const vx_region& region) {
  return {{region.extent[VX_X], region.extent[VX_Y], region.extent[VX_Z]}, {32, 4, 1}};
}

using Bindings = std::vector<std::pair<const char*, Bound>>;

class Call : public Step {
 public:
  explicit Call(const vx_call* call) : Step(call->step), call_(call) {}

  [[nodiscard]] const vx_device_info& device() const { return *call_->device; }
  [[nodiscard]] bool native() const { return (device().flags & VX_DEVICE_NATIVE) != 0; }
  [[nodiscard]] const vx_region& region() const { return call_->region; }
  [[nodiscard]] const vx_region& input_region(uint32_t index = 0) const {
    return call_->input_regions[index];
  }
  [[nodiscard]] const vx_scalar& input_scalar(uint32_t index) const {
    return call_->input_scalars[index];
  }
  [[nodiscard]] const vx_table& input_table(uint32_t index = 0) const {
    return *call_->input_tables[index];
  }
  [[nodiscard]] vx_bytes state() const { return call_->state; }

  template <class T>
  [[nodiscard]] Scratch<T> scratch(int64_t count) const {
    return {call_, count};
  }
  template <class T>
  [[nodiscard]] Scratch<T> upload(const std::vector<T>& values) const {
    Scratch<T> memory(call_, std::ssize(values));
    memory.upload(values);
    return memory;
  }

  void launch(const vx_kernel& kernel, const Grid& grid, const Bindings& bindings) const {
    std::vector<vx_binding> named;
    named.reserve(bindings.size());
    for (const auto& [name, value] : bindings) {
      named.push_back(value.named(name));
    }
    const auto list = pointer_list(named);
    auto request = sized<vx_launch>();
    request.kernel = &kernel;
    request.bindings = list.data();
    for (size_t axis = 0; axis < 3; ++axis) {
      request.group_size[axis] = cast<uint32_t>(grid.group[axis]);
      request.groups[axis] = cast<uint32_t>(divide_up(grid.threads[axis], grid.group[axis]));
    }
    check(call_->launch(call_->self, &request));
  }

  /// With a `type` of T's size, these two move that type's bits in Ts.
  template <class T>
  [[nodiscard]] Reader<T> reader(uint32_t index = 0, vx_type type = type_of<T>) const {
    const vx_rows* rows = nullptr;
    check(call_->open_input(call_->self, index, type, &rows));
    return Reader<T>(rows);
  }
  template <class T>
  [[nodiscard]] Writer<T> writer(uint32_t index = 0, vx_type type = type_of<T>) const {
    const vx_rows* rows = nullptr;
    check(call_->open_output(call_->self, index, type, &rows));
    return Writer<T>(rows);
  }

  void set_scalar(uint32_t index, vx_scalar value) const {
    check(call_->set_scalar(call_->self, index, value));
  }
  void set_table(uint32_t index, const vx_table& table) const {
    check(call_->set_table(call_->self, index, &table));
  }
  /// The step's formula, for each row.
  [[nodiscard]] std::vector<double> evaluate(const vx_table& table) const {
    std::vector<double> values(table.row_count);
    check(call_->evaluate(call_->self, &table, values.data()));
    return values;
  }
  /// Throws when the user has asked to stop.
  void progress(double fraction) const { check(call_->progress(call_->self, fraction)); }

 private:
  const vx_call* call_;
};

}  // namespace vx
