/* Preloaded, it finds the disk full when a file whose path holds FULL_AT_FSYNC is flushed, or when
 * one is renamed to a path that holds FULL_AT_RENAME. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int is_full(const char* variable, const char* path) {
  const char* part = getenv(variable);
  if (part == NULL || strstr(path, part) == NULL) {
    return 0;
  }
  errno = ENOSPC;
  return 1;
}

int fsync(int file) {
  char link[64];
  char path[4096] = {0};
  snprintf(link, sizeof(link), "/proc/self/fd/%d", file);
  if (readlink(link, path, sizeof(path) - 1) > 0 && is_full("FULL_AT_FSYNC", path)) {
    return -1;
  }
  return (int)syscall(SYS_fsync, file);
}

int rename(const char* from, const char* to) {
  return is_full("FULL_AT_RENAME", to) ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}
