/* Compiles a kernel with the system's C++ compiler, and runs it. Valid as C and as C++. */
/* NOLINTBEGIN(modernize-use-nullptr) */
#ifndef KERNELS_H
#define KERNELS_H

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <voxloom/abi.h>

#include "prelude.inc.h"

typedef void (*kernel_entry)(const uint64_t* values, const uint32_t* groups);

/* The parts, in the order that the ABI asks for. */
static void write_source(FILE* file, const vx_program_source* source) {
  fprintf(
      file,
      "#define VX_HAS_FLOAT64 1\n#define VX_HAS_BARRIERS %d\n#define VX_THREADS %u, %u, %u\n%s%s\n",
      strstr(source->text, "VX_BARRIER") != NULL, source->group_size[0], source->group_size[1],
      source->group_size[2], prelude_inc, source->library);
  for (unsigned index = 0; source->slots[index] != NULL; ++index) {
    const vx_slot* slot = source->slots[index];
    if (slot->kind == VX_SLOT_SCALAR) {
      fprintf(file, "#define %s ((vx_stored_%u)vx_now.values[%u].%s)\n", slot->name, slot->type,
              index, slot->type >= VX_FLOAT32 ? "real" : "whole");
    } else if (slot->kind == VX_SLOT_SHARED) {
      fprintf(file, "static thread_local vx_stored_%u %s[%u];\n#define vx_data_%s %s\n", slot->type,
              slot->name, slot->length + 1, slot->name, slot->name);
    } else {
      fprintf(file, "#define vx_data_%s ((vx_stored_%u*)vx_now.values[%u].address)\n", slot->name,
              slot->type, index);
    }
  }
  fputs(source->text, file);
}

/* Gives a library for dlclose, or NULL after the compiler has printed why. */
static void* compile_library(const vx_program_source* source) {
  char path[] = "/tmp/kernel-XXXXXX";
  char command[128];
  if (close(mkstemp(path)) != 0) {
    return NULL;
  }
  snprintf(command, sizeof(command),
           "c++ -x c++ -std=c++17 -O1 -w -ffp-contract=off -shared -fPIC -o %s -", path);
  FILE* compiler = popen(command, "we");
  void* library = NULL;
  if (compiler != NULL) {
    write_source(compiler, source);
    library = pclose(compiler) == 0 ? dlopen(path, RTLD_NOW) : NULL;
  }
  unlink(path);
  return library;
}

/* Moves the rows of a copy between two addresses. */
static void copy_rows(const vx_copy* copy, const char* source, char* target) {
  for (uint64_t slice = 0; slice < copy->extent[2]; ++slice) {
    for (uint64_t row = 0; row < copy->extent[1]; ++row) {
      memcpy(target + copy->target_offset + slice * copy->target_strides[1] +
                 row * copy->target_strides[0],
             source + copy->source_offset + slice * copy->source_strides[1] +
                 row * copy->source_strides[0],
             copy->extent[0]);
    }
  }
}

static const vx_device_info device_description = {sizeof(vx_device_info),
                                                  0,
                                                  "The system's C++ compiler",
                                                  "my_plugin",
                                                  "0.1.0",
                                                  {0},
                                                  (uint64_t)1 << 32,
                                                  (uint64_t)1 << 30,
                                                  32 << 10,
                                                  256,
                                                  1,
                                                  VX_FEATURE_FLOAT64};

#endif
/* NOLINTEND(modernize-use-nullptr) */
