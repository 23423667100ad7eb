/* Writes the manifest that lets a host find what a plugin offers without loading it:
 *
 *     voxloom-manifest PLUGIN MANIFEST */
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include <voxloom/abi.h>

#ifdef _WIN32
#include <windows.h>

static void* find_entry(const char* plugin, const char** failure) {
  const HMODULE library = LoadLibraryA(plugin);
  *failure = library ? "it has no entry point" : "it cannot be loaded";
  return library ? (void*)GetProcAddress(library, VX_PLUGIN_ENTRY_NAME) : NULL;
}
#else
#include <dlfcn.h>

static void* find_entry(const char* plugin, const char** failure) {
  void* library = dlopen(plugin, RTLD_NOW | RTLD_LOCAL);
  void* symbol = library ? dlsym(library, VX_PLUGIN_ENTRY_NAME) : NULL;
  *failure = dlerror();
  return symbol;
}
#endif

static void print_warning(void* self, const char* message) {
  (void)self;
  fprintf(stderr, "voxloom-manifest: %s\n", message);
}

static void print_error(void* self, const char* message, const char* parameter) {
  (void)parameter;
  print_warning(self, message);
}

static void ignore_log(void* self, uint32_t level, const char* message) {
  (void)self;
  (void)level;
  (void)message;
}

static uint32_t one_thread(void* self) {
  (void)self;
  return 1;
}

static void serial_for(void* self, int64_t count, vx_task task, void* data) {
  (void)self;
  for (int64_t index = 0; index < count; ++index) {
    task(data, index, 0);
  }
}

static const void* no_extension(void* self, const char* name) {
  (void)self;
  (void)name;
  return NULL;
}

static void write_manifest(const vx_plugin* plugin, FILE* file) {
  fprintf(file, "manifest 1\nplugin %s\n", plugin->name);
  for (const vx_backend* const* item = plugin->backends; item && *item; ++item) {
    fprintf(file, "backend %s%s\n", (*item)->name,
            (*item)->flags & VX_BACKEND_NATIVE ? " native" : "");
  }
  for (const vx_operation* const* item = plugin->operations; item && *item; ++item) {
    fprintf(file, "operation %s%s\n", (*item)->name,
            (*item)->flags & VX_OPERATION_INTERNAL ? " internal" : "");
  }
  for (const vx_format* const* item = plugin->formats; item && *item; ++item) {
    fprintf(file, "format %s", (*item)->name);
    for (const char* const* extension = (*item)->extensions; extension && *extension; ++extension) {
      fprintf(file, " %s", *extension);
    }
    fprintf(file, "\n");
  }
  const int extends = plugin->size > offsetof(vx_plugin, extension) && plugin->extension;
  const vx_threading* layer = extends ? plugin->extension(VX_EXTENSION_THREADING) : NULL;
  if (layer) {
    fprintf(file, "threading %s\n", layer->name);
  }
}

int main(int count, char** arguments) {
  if (count != 3) {
    print_warning(NULL, "usage: voxloom-manifest PLUGIN MANIFEST");
    return 2;
  }
  const char* failure = NULL;
  void* symbol = find_entry(arguments[1], &failure);
  if (!symbol) {
    print_warning(NULL, failure);
    return 1;
  }
  vx_plugin_entry entry = NULL;
  memcpy((void*)&entry, (const void*)&symbol, sizeof(entry));
  const vx_host host = {sizeof(vx_host), NULL,       "0",         ignore_log,
                        one_thread,      serial_for, no_extension};
  const vx_sink sink = {sizeof(vx_sink), NULL, print_error, print_warning};
  const vx_plugin* plugin = entry(&host, &sink);
  if (!plugin) {
    return 1;
  }
  FILE* file = fopen(arguments[2], "w");
  if (file) {
    write_manifest(plugin, file);
  }
  if (!file || fclose(file) != 0) {
    perror(arguments[2]);
    return 1;
  }
  return 0;
}
