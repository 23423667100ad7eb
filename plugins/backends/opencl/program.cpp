#include "program.hpp"

#include "source.hpp"

using opencl::api;
using opencl::check;

namespace {

/// OpenCL does not tell its limits on a grid. These are the smallest that GPUs are known to have.
constexpr vx::dialect::Groups grid_limit = {UINT32_MAX, 65535, 65535};

std::string build_options(const opencl::Adapter& adapter) {
  const auto floats = adapter.number<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG);
  const bool rounds_correctly = (floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  // Without -w, some compilers count their warnings on stderr.
  return vx::text("-cl-std=CL1.2 -w -DVX_HAS_FMA=", (floats & CL_FP_FMA) != 0 ? 1 : 0,
                  rounds_correctly ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
}

}  // namespace

vx_program::vx_program(const vx_device& device, const vx_program_source& source, vx_bytes cached)
    : device_(device),
      name_(source.name),
      launch_action_("launch the kernel " + name_),
      group_size_{source.group_size[0], source.group_size[1], source.group_size[2]},
      arguments_(source),
      block_(arguments_.bytes() + sizeof(cl_ulong)) {
  const size_t buffers = std::ranges::count_if(arguments_.members(), &vx::dialect::Slot::is_buffer);
  spills_ = block_.size() + buffers * sizeof(cl_ulong) >
            device.adapter.number<size_t>(CL_DEVICE_MAX_PARAMETER_SIZE);
  if (cached.count > 0) {
    const size_t size = cached.count;
    const auto* data = static_cast<const unsigned char*>(cached.data);
    program_ = opencl::create("load a cached kernel", api().clCreateProgramWithBinary,
                              device.context.get(), 1, &device.adapter.id, &size, &data, nullptr);
  } else {
    const std::string text = opencl::program_text(source, arguments_, spills_);
    const char* characters = text.c_str();
    program_ = opencl::create("take a kernel's text", api().clCreateProgramWithSource,
                              device.context.get(), 1, &characters, nullptr);
  }
  build();
}

void vx_program::build() {
  const opencl::Adapter& adapter = device_.adapter;
  const cl_int status = api().clBuildProgram(program_.get(), 1, &adapter.id,
                                             build_options(adapter).c_str(), nullptr, nullptr);
  if (status != CL_SUCCESS) {
    const std::string log = opencl::query_text(api().clGetProgramBuildInfo, program_.get(),
                                               adapter.id, CL_PROGRAM_BUILD_LOG);
    throw vx::Error(status == CL_OUT_OF_HOST_MEMORY ? VX_ERROR_OUT_OF_MEMORY : VX_ERROR_DEVICE,
                    vx::text("the kernel ", name_, " does not compile for ", adapter.name, " (",
                             opencl::status_name(status), "):\n", log));
  }
  kernel_ = opencl::create("find a kernel's entry point", api().clCreateKernel, program_.get(),
                           "vx_entry");
}

void vx_program::save(const vx_bytes_sink* sink) const {
  size_t size = 0;
  check(
      api().clGetProgramInfo(program_.get(), CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, nullptr),
      "give a kernel's binary");
  std::string bytes(size, '\0');
  std::array<char*, 1> places = {bytes.data()};
  check(
      api().clGetProgramInfo(program_.get(), CL_PROGRAM_BINARIES, sizeof(places), &places, nullptr),
      "give a kernel's binary");
  vx::append(sink, bytes);
}

void vx_program::launch(const vx_queue& queue, const vx_slot_value* const* values,
                        const uint32_t* groups) {
  const char* action = launch_action_.c_str();
  const auto set_buffer = [&](cl_uint parameter, cl_mem buffer) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression,bugprone-multi-level-implicit-pointer-conversion)
    check(api().clSetKernelArg(kernel_.get(), parameter, sizeof(cl_mem), &buffer), action);
  };
  const std::lock_guard lock(mutex_);
  cl_uint parameter = 1;
  arguments_.pack(values, block_.data(), [&](const auto& slot, const vx_slot_value& value) {
    set_buffer(parameter++, value.buffer != nullptr ? value.buffer->handle() : nullptr);
    return value.offset / static_cast<uint64_t>(vx::type_bytes(slot.type));
  });
  // The driver keeps a released buffer until the launches that use it have ended.
  opencl::Owned<cl_mem> spilled;
  if (spills_) {
    spilled = opencl::create(action, api().clCreateBuffer, device_.context.get(),
                             CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, block_.size(), block_.data());
    set_buffer(0, spilled.get());
  } else {
    check(api().clSetKernelArg(kernel_.get(), 0, block_.size(), block_.data()), action);
  }
  vx::dialect::split_grid(groups, grid_limit, [&](const auto& first, const auto& count) {
    std::array<size_t, 3> offset{};
    std::array<size_t, 3> threads{};
    std::array<size_t, 3> group{};
    for (size_t axis = 0; axis < 3; ++axis) {
      group[axis] = group_size_[axis];
      offset[axis] = first[axis] * group[axis];
      threads[axis] = count[axis] * group[axis];
    }
    check(api().clEnqueueNDRangeKernel(queue.handle(), kernel_.get(), 3, offset.data(),
                                       threads.data(), group.data(), 0, nullptr, nullptr),
          action);
  });
}
