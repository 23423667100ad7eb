// Runs the command in a folder of its own.
#pragma once

#include <nlohmann/json.hpp>
#include <sys/wait.h>

#include "support/devices.hpp"
#include "support/files.hpp"
#include "support/volume.hpp"

namespace command {

using namespace support;
using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

struct Outcome {
  int status;
  std::string out;
  std::string errors;
};

class Shell {
 public:
  /// `prefix` is shell text that comes before the command's name.
  [[nodiscard]] Outcome run(const std::string& arguments, const std::string& prefix = "") const {
    const TemporaryFolder streams;
    const std::string line = "cd '" + folder.path().string() + "' && " + prefix +
                             " '" VOXLOOM_BUILD_DIR "/bin/voxloom' " + arguments + " >'" +
                             (streams / "out").string() + "' 2>'" + (streams / "errors").string() +
                             "'";
    const int status = std::system(line.c_str());
    return {WEXITSTATUS(status), read_file(streams / "out"), read_file(streams / "errors")};
  }

  /// What a run that has to succeed prints.
  std::string output(const std::string& arguments, const std::string& prefix = "") const {
    const Outcome outcome = run(arguments, prefix);
    EXPECT_EQ(outcome.status, 0) << arguments << '\n' << outcome.errors;
    return outcome.out;
  }

  [[nodiscard]] json ask(const std::string& arguments) const {
    return json::parse(output(arguments + " --json"));
  }

  TemporaryFolder folder;
};

}  // namespace command
