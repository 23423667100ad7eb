// Preloaded, it hides the vector targets that are better than the one that VECTOR_CAP names.
#include <cstdlib>
#include <cstring>

#include <hwy/targets.h>

namespace {

__attribute__((constructor)) void cap_targets() {
  const char* cap = std::getenv("VECTOR_CAP");
  for (const int64_t target : {HWY_AVX3, HWY_AVX2, HWY_SCALAR}) {
    if (cap != nullptr && strcasecmp(cap, hwy::TargetName(target)) == 0) {
      // Lower bits are better targets.
      hwy::DisableTargets(target == HWY_SCALAR ? HWY_EMU128 - 1 : target - 1);
    }
  }
}

}  // namespace
