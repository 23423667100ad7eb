// A backend that crashes, exits or hangs, when it loads or when its driver starts, as FAULT says.
#include <cstdlib>
#include <string_view>

#include <unistd.h>

#include <voxloom/abi/plugin.h>

namespace {

void fail_if(std::string_view moment) {
  const std::string_view fault = FAULT;
  while (fault.ends_with(moment)) {
    if (fault.starts_with("crash")) {
      std::abort();
    }
    if (fault.starts_with("exit")) {
      std::exit(0);
    }
    pause();
  }
}

/// The host wants all of a backend's functions, but calls none before `start` has succeeded.
struct Uncalled {
  template <class Result, class... Arguments>
  using Function = Result (*)(Arguments...);

  template <class Result, class... Arguments>
  operator Function<Result, Arguments...>() const {
    return [](Arguments...) -> Result { std::abort(); };
  }
};

vx_status start(const vx_host*, vx_driver**, const vx_sink*) {
  fail_if("in_driver");
  return VX_ERROR_UNSUPPORTED;
}

}  // namespace

const vx_plugin* voxloom_plugin_v1(const vx_host*, const vx_sink*) {
  fail_if("on_load");
  constexpr Uncalled none;
  static const vx_backend backend = {sizeof(vx_backend),
                                     0,
                                     FAULT,
                                     "Fails.",
                                     start,
                                     none,
                                     none,
                                     none,
                                     none,
                                     none,
                                     none,
                                     none,
                                     none,
                                     none,
                                     none,
                                     none,
                                     none,
                                     none,
                                     none,
                                     none,
                                     none,
                                     none,
                                     none,
                                     none,
                                     none};
  static const vx_backend* const backends[] = {&backend, nullptr};
  static const vx_plugin plugin = {sizeof(vx_plugin), FAULT, "1", backends};
  return &plugin;
}
