// The parts of the report of `voxloom env`. Plugins and drivers only ever run in a child process.
#pragma once

#include "child.hpp"

namespace cli {

using Paths = std::vector<std::filesystem::path>;

Json build_section();
Json system_section();
Json limits_section();
/// Those that bear on Voxloom or its drivers, and no others.
Json variables_section();
Json cache_section(const std::filesystem::path& folder);

/// `loaded` is what loaded_libraries gave in other processes.
Json libraries_section(const std::set<std::string>& loaded, double timeout_seconds);
/// The versioned file names of this process's shared libraries.
Words loaded_libraries();

/// Takes each option, variable or settings file with which nothing can run out of `options` and
/// this process's environment, and says why.
Words set_aside_wrong_settings(voxloom::Options& options, double timeout_seconds);

/// What is learnt by loading the plugins and starting the backends.
struct Survey {
  /// The command's own, with only the plugins that do no harm when they load.
  voxloom::Options options{};
  Json threading{};
  Json vector_target{};
  Json loaded = Json::array();
  Json rejected = Json::array();
  Json devices = Json::array();
  Json absent_backends = Json::object();
  /// Those of the absent backends whose driver crashes or hangs.
  Words broken_backends{};
  std::set<std::string> libraries{};
  Words problems{};
};

Survey survey(const CommandLine& line, const Paths& plugin_path);

/// Gives {device, status, seconds, message}. The status is "passed" or "failed".
Json self_test(const std::string& device, const voxloom::Options& options, double timeout_seconds);

}  // namespace cli
