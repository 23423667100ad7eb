#include "program.hpp"

#include "compiler.hpp"
#include "source.hpp"

using cuda::api;
using cuda::check;

namespace {

constexpr vx::dialect::Groups grid_limit = {INT32_MAX, 65535, 65535};

/// A copy of the block in device memory, which the stream frees after the launches that follow.
class Spill {
 public:
  explicit Spill(cuda::Stream stream) : stream_(stream) {}
  Spill(const Spill&) = delete;
  Spill& operator=(const Spill&) = delete;
  ~Spill() {
    if (address_ != 0) {
      api().free_in_order(address_, stream_);
    }
  }

  /// Gives the kernel's parameter. The driver has taken the bytes when it returns.
  void* hold(const std::vector<std::byte>& block) {
    check(api().allocate_in_order(&address_, block.size(), stream_), "pass a kernel's arguments");
    check(api().upload(address_, block.data(), block.size(), stream_), "pass a kernel's arguments");
    return &address_;
  }

 private:
  cuda::Stream stream_;
  cuda::Address address_ = 0;
};

}  // namespace

vx_program::vx_program(const vx_device& device, const vx_program_source& source, vx_bytes cached)
    : device_(device),
      launch_action_(vx::text("launch the kernel ", source.name)),
      group_size_{source.group_size[0], source.group_size[1], source.group_size[2]},
      arguments_(source),
      code_(cached.count > 0 ? std::string(static_cast<const char*>(cached.data), cached.count)
                             : cuda::compile(source.name, cuda::program_text(source),
                                             device.adapter.architecture)) {
  const cuda::Current current(device.context());
  cuda::Module module = nullptr;
  check(api().load_module(&module, code_.c_str()), vx::text("load the kernel ", source.name));
  module_ = cuda::owned(module, device.context(), api().unload_module);
  check(api().find_function(&function_, module, "vx_entry"), "find a kernel's entry point");
}

void vx_program::launch(const vx_queue& queue, const vx_slot_value* const* values,
                        const uint32_t* groups) const {
  std::vector<std::byte> block(arguments_.bytes() + sizeof(uint64_t));
  arguments_.pack(values, block.data(), [](const auto&, const vx_slot_value& value) {
    return value.buffer != nullptr ? value.buffer->address() + value.offset : 0;
  });
  const cuda::Current current(device_.context());
  Spill spill(queue.stream());
  void* passed = cuda::spills(arguments_) ? spill.hold(block) : block.data();
  vx::dialect::split_grid(groups, grid_limit, [&](vx::dialect::Groups first, const auto& count) {
    std::array<void*, 3> parameters = {passed, &first[1], &first[2]};
    check(api().launch(function_, count[0], count[1], count[2], group_size_[0], group_size_[1],
                       group_size_[2], 0, queue.stream(), parameters.data(), nullptr),
          launch_action_);
  });
}
