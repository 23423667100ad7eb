// All that a driver says about a device and its platform, under OpenCL's own names.
#include <array>
#include <cstring>
#include <iomanip>
#include <span>

#include "driver.hpp"
#include "properties/flag_names.hpp"

namespace opencl {
namespace {

/// Answers are 32 or 64 bits wide, and only little-endian devices are listed.
uint64_t value_of(std::string_view bytes) {
  uint64_t value = 0;
  std::memcpy(&value, bytes.data(), std::min(bytes.size(), sizeof(value)));
  return value;
}

std::string list_of(std::string_view bytes, size_t width) {
  std::string list;
  for (size_t first = 0; first < bytes.size(); first += width) {
    list += vx::text(first > 0 ? " " : "", value_of(bytes.substr(first, width)));
  }
  return list;
}

std::string text(std::string_view bytes) { return std::string(bytes.substr(0, bytes.find('\0'))); }
std::string number(std::string_view bytes) { return vx::text(value_of(bytes)); }
std::string numbers(std::string_view bytes) { return list_of(bytes, sizeof(cl_uint)); }
std::string sizes(std::string_view bytes) { return list_of(bytes, sizeof(size_t)); }
std::string bits(std::string_view bytes) { return vx::text("0x", std::hex, value_of(bytes)); }
std::string truth(std::string_view bytes) { return value_of(bytes) != 0 ? "true" : "false"; }

std::string identifier(std::string_view bytes) {
  std::string digits;
  for (const char byte : bytes) {
    digits += vx::text(std::hex, std::setw(2), std::setfill('0'), byte & 0xff);
  }
  return digits;
}

std::string device_type(std::string_view bytes) {
  return ::properties::flag_names(value_of(bytes),
                                  {"default", "CPU", "GPU", "accelerator", "custom"});
}

std::string float_config(std::string_view bytes) {
  return ::properties::flag_names(
      value_of(bytes),
      {"denormals", "infinity and NaN", "round to nearest", "round to zero", "round to infinity",
       "fused multiply-add", "in software", "correctly rounded divide and sqrt"});
}

struct Question {
  cl_uint code;
  const char* name;
  std::string (*format)(std::string_view bytes);
};

#define OPENCL_ASK(code, format) (Question{code, #code, format})

constexpr std::array device_questions = {
    OPENCL_ASK(CL_DEVICE_NAME, text),
    OPENCL_ASK(CL_DEVICE_VENDOR, text),
    OPENCL_ASK(CL_DEVICE_VERSION, text),
    OPENCL_ASK(CL_DEVICE_OPENCL_C_VERSION, text),
    OPENCL_ASK(CL_DEVICE_PROFILE, text),
    OPENCL_ASK(CL_DEVICE_BUILT_IN_KERNELS, text),
    OPENCL_ASK(CL_DEVICE_IL_VERSION, text),
    OPENCL_ASK(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, text),
    OPENCL_ASK(CL_DRIVER_VERSION, text),
    OPENCL_ASK(CL_DEVICE_TYPE, device_type),
    OPENCL_ASK(CL_DEVICE_VENDOR_ID, bits),
    OPENCL_ASK(CL_DEVICE_UUID_KHR, identifier),
    OPENCL_ASK(CL_DRIVER_UUID_KHR, identifier),
    OPENCL_ASK(CL_DEVICE_PCI_BUS_INFO_KHR, numbers),
    OPENCL_ASK(CL_DEVICE_MAX_COMPUTE_UNITS, number),
    OPENCL_ASK(CL_DEVICE_MAX_CLOCK_FREQUENCY, number),
    OPENCL_ASK(CL_DEVICE_ADDRESS_BITS, number),
    OPENCL_ASK(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, number),
    OPENCL_ASK(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, number),
    OPENCL_ASK(CL_DEVICE_WARP_SIZE_NV, number),
    OPENCL_ASK(CL_DEVICE_WAVEFRONT_WIDTH_AMD, number),
};

constexpr std::array limits_questions = {
    OPENCL_ASK(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, number),
    OPENCL_ASK(CL_DEVICE_MAX_WORK_GROUP_SIZE, number),
    OPENCL_ASK(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, number),
    OPENCL_ASK(CL_DEVICE_MAX_NUM_SUB_GROUPS, number),
    OPENCL_ASK(CL_DEVICE_MAX_PARAMETER_SIZE, number),
    OPENCL_ASK(CL_DEVICE_MAX_CONSTANT_ARGS, number),
    OPENCL_ASK(CL_DEVICE_MAX_SAMPLERS, number),
    OPENCL_ASK(CL_DEVICE_MAX_READ_IMAGE_ARGS, number),
    OPENCL_ASK(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, number),
    OPENCL_ASK(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, number),
    OPENCL_ASK(CL_DEVICE_IMAGE2D_MAX_WIDTH, number),
    OPENCL_ASK(CL_DEVICE_IMAGE2D_MAX_HEIGHT, number),
    OPENCL_ASK(CL_DEVICE_IMAGE3D_MAX_WIDTH, number),
    OPENCL_ASK(CL_DEVICE_IMAGE3D_MAX_HEIGHT, number),
    OPENCL_ASK(CL_DEVICE_IMAGE3D_MAX_DEPTH, number),
    OPENCL_ASK(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, number),
    OPENCL_ASK(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, number),
    OPENCL_ASK(CL_DEVICE_MAX_PIPE_ARGS, number),
    OPENCL_ASK(CL_DEVICE_PRINTF_BUFFER_SIZE, number),
    OPENCL_ASK(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, number),
    OPENCL_ASK(CL_DEVICE_REGISTERS_PER_BLOCK_NV, number),
    OPENCL_ASK(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, number),
    OPENCL_ASK(CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, number),
    OPENCL_ASK(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, number),
    OPENCL_ASK(CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, number),
    OPENCL_ASK(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, number),
    OPENCL_ASK(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, number),
    OPENCL_ASK(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, number),
    OPENCL_ASK(CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, number),
    OPENCL_ASK(CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, number),
    OPENCL_ASK(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, number),
    OPENCL_ASK(CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, number),
    OPENCL_ASK(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, number),
    OPENCL_ASK(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, number),
    OPENCL_ASK(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, number),
    OPENCL_ASK(CL_DEVICE_MAX_WORK_ITEM_SIZES, sizes),
};

constexpr std::array features_questions = {
    OPENCL_ASK(CL_DEVICE_HALF_FP_CONFIG, float_config),
    OPENCL_ASK(CL_DEVICE_SINGLE_FP_CONFIG, float_config),
    OPENCL_ASK(CL_DEVICE_DOUBLE_FP_CONFIG, float_config),
    OPENCL_ASK(CL_DEVICE_AVAILABLE, truth),
    OPENCL_ASK(CL_DEVICE_COMPILER_AVAILABLE, truth),
    OPENCL_ASK(CL_DEVICE_LINKER_AVAILABLE, truth),
    OPENCL_ASK(CL_DEVICE_ENDIAN_LITTLE, truth),
    OPENCL_ASK(CL_DEVICE_IMAGE_SUPPORT, truth),
    OPENCL_ASK(CL_DEVICE_PIPE_SUPPORT, truth),
    OPENCL_ASK(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, truth),
    OPENCL_ASK(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, truth),
    OPENCL_ASK(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, truth),
    OPENCL_ASK(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, truth),
    OPENCL_ASK(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, truth),
    OPENCL_ASK(CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV, truth),
    OPENCL_ASK(CL_DEVICE_EXECUTION_CAPABILITIES, bits),
    OPENCL_ASK(CL_DEVICE_SVM_CAPABILITIES, bits),
    OPENCL_ASK(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, bits),
    OPENCL_ASK(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, bits),
    OPENCL_ASK(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, bits),
};

constexpr std::array memory_questions = {
    OPENCL_ASK(CL_DEVICE_GLOBAL_MEM_SIZE, number),
    OPENCL_ASK(CL_DEVICE_MAX_MEM_ALLOC_SIZE, number),
    OPENCL_ASK(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, number),
    OPENCL_ASK(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, number),
    OPENCL_ASK(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, number),
    OPENCL_ASK(CL_DEVICE_LOCAL_MEM_TYPE, number),
    OPENCL_ASK(CL_DEVICE_LOCAL_MEM_SIZE, number),
    OPENCL_ASK(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, number),
    OPENCL_ASK(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, number),
    OPENCL_ASK(CL_DEVICE_MEM_BASE_ADDR_ALIGN, number),
    OPENCL_ASK(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, number),
    OPENCL_ASK(CL_DEVICE_HOST_UNIFIED_MEMORY, truth),
    OPENCL_ASK(CL_DEVICE_ERROR_CORRECTION_SUPPORT, truth),
    OPENCL_ASK(CL_DEVICE_INTEGRATED_MEMORY_NV, truth),
};

constexpr std::array queues_questions = {
    OPENCL_ASK(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, bits),
    OPENCL_ASK(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, bits),
    OPENCL_ASK(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, bits),
    OPENCL_ASK(CL_DEVICE_PROFILING_TIMER_RESOLUTION, number),
    OPENCL_ASK(CL_DEVICE_MAX_ON_DEVICE_QUEUES, number),
    OPENCL_ASK(CL_DEVICE_MAX_ON_DEVICE_EVENTS, number),
    OPENCL_ASK(CL_DEVICE_GPU_OVERLAP_NV, truth),
};

constexpr std::array platform_questions = {
    OPENCL_ASK(CL_PLATFORM_NAME, text),
    OPENCL_ASK(CL_PLATFORM_VENDOR, text),
    OPENCL_ASK(CL_PLATFORM_VERSION, text),
    OPENCL_ASK(CL_PLATFORM_PROFILE, text),
    OPENCL_ASK(CL_PLATFORM_EXTENSIONS, text),
    OPENCL_ASK(CL_PLATFORM_ICD_SUFFIX_KHR, text),
    OPENCL_ASK(CL_PLATFORM_HOST_TIMER_RESOLUTION, number),
};

#undef OPENCL_ASK

}  // namespace

void report_properties(const Adapter& adapter, const vx_property_sink* sink) {
  const auto report = [sink](const char* section, std::span<const Question> questions,
                             auto function, auto subject) {
    for (const Question& question : questions) {
      const std::string answer = query_bytes(function, subject, question.code);
      const std::string value = answer.empty() ? "" : question.format(answer);
      if (!value.empty()) {
        sink->add(sink->self, section, question.name, value.c_str());
      }
    }
  };
  report("platform", platform_questions, api().clGetPlatformInfo, adapter.platform);
  report("device", device_questions, api().clGetDeviceInfo, adapter.id);
  report("limits", limits_questions, api().clGetDeviceInfo, adapter.id);
  report("features", features_questions, api().clGetDeviceInfo, adapter.id);
  report("memory", memory_questions, api().clGetDeviceInfo, adapter.id);
  report("queues", queues_questions, api().clGetDeviceInfo, adapter.id);
  std::istringstream extensions(adapter.text(CL_DEVICE_EXTENSIONS));
  for (std::string extension; extensions >> extension;) {
    sink->add(sink->self, "extensions", extension.c_str(), "true");
  }
}

}  // namespace opencl
