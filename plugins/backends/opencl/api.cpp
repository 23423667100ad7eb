#include "api.hpp"

#include <dlfcn.h>

namespace opencl {
namespace {

void* open_loader() {
  // What the program already has comes first, so that a preloaded tool such as Oclgrind works.
  if (dlsym(RTLD_DEFAULT, "clGetPlatformIDs") != nullptr) {
    return RTLD_DEFAULT;
  }
  // Never closed, because drivers leave threads and exit handlers behind.
  void* library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    throw vx::Error(VX_ERROR_UNSUPPORTED,
                    vx::text("the OpenCL loader is missing (", dlerror(),
                             "); install it (Debian: ocl-icd-libopencl1) and your GPU's driver"));
  }
  return library;
}

Api load() {
  void* library = open_loader();
  const auto find = [library](const char* name) {
    void* function = dlsym(library, name);
    if (function == nullptr) {
      throw vx::Error(VX_ERROR_UNSUPPORTED, vx::text("the OpenCL loader lacks ", name,
                                                     "; install one for OpenCL 1.2 or later"));
    }
    return function;
  };
  Api functions{};
#define OPENCL_FIND(name) functions.name = reinterpret_cast<decltype(Api::name)>(find(#name));
  OPENCL_FUNCTIONS(OPENCL_FIND)
#undef OPENCL_FIND
  return functions;
}

}  // namespace

const Api& api() {
  static const Api functions = load();
  return functions;
}

std::string status_name(cl_int status) {
#define OPENCL_STATUS(name) \
  case name: return #name
  switch (status) {
    OPENCL_STATUS(CL_DEVICE_NOT_AVAILABLE);
    OPENCL_STATUS(CL_COMPILER_NOT_AVAILABLE);
    OPENCL_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    OPENCL_STATUS(CL_OUT_OF_RESOURCES);
    OPENCL_STATUS(CL_OUT_OF_HOST_MEMORY);
    OPENCL_STATUS(CL_BUILD_PROGRAM_FAILURE);
    OPENCL_STATUS(CL_MAP_FAILURE);
    OPENCL_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    OPENCL_STATUS(CL_INVALID_VALUE);
    OPENCL_STATUS(CL_INVALID_COMMAND_QUEUE);
    OPENCL_STATUS(CL_INVALID_MEM_OBJECT);
    OPENCL_STATUS(CL_INVALID_BINARY);
    OPENCL_STATUS(CL_INVALID_BUILD_OPTIONS);
    OPENCL_STATUS(CL_INVALID_ARG_SIZE);
    OPENCL_STATUS(CL_INVALID_WORK_GROUP_SIZE);
    OPENCL_STATUS(CL_INVALID_WORK_ITEM_SIZE);
    OPENCL_STATUS(CL_INVALID_GLOBAL_WORK_SIZE);
    OPENCL_STATUS(CL_INVALID_BUFFER_SIZE);
    default: return vx::text("error ", status);
  }
#undef OPENCL_STATUS
}

void check(cl_int status, const char* action) {
  if (status == CL_SUCCESS) {
    return;
  }
  const bool is_memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                         status == CL_OUT_OF_HOST_MEMORY || status == CL_INVALID_BUFFER_SIZE;
  throw vx::Error(is_memory ? VX_ERROR_OUT_OF_MEMORY : VX_ERROR_DEVICE,
                  vx::text("OpenCL could not ", action, ": ", status_name(status)));
}

}  // namespace opencl
