#include "arguments.hpp"

#include <fmt/core.h>

namespace cli {
namespace {

std::pair<std::string, std::string> name_and_value(const std::string& word, const char* option) {
  const size_t sign = word.find('=');
  if (sign == 0 || sign == std::string::npos) {
    usage_error(fmt::format("{} needs NAME=VALUE, not '{}'", option, word));
  }
  return {word.substr(0, sign), word.substr(sign + 1)};
}

}  // namespace

voxloom::Parameters parameters_from(std::span<const std::string> words) {
  voxloom::Parameters parameters;
  for (const std::string& word : words) {
    if (const auto setting = name_and_value(word, "a parameter");
        !parameters.insert(setting).second) {
      usage_error(fmt::format("'{}' is given twice", setting.first));
    }
  }
  return parameters;
}

voxloom::Pipeline pipeline_from(const CommandLine& line) {
  auto pipeline = voxloom::Pipeline::load(line.arguments[0]);
  const auto set_each = [&](const Words& words, const char* option, auto setter) {
    for (const std::string& word : words) {
      const auto [name, text] = name_and_value(word, option);
      (pipeline.*setter)(name, text);
    }
  };
  set_each(line.inputs, "-i", &voxloom::Pipeline::set_input);
  set_each(line.outputs, "-o", &voxloom::Pipeline::set_output);
  set_each(line.parameters, "-p", &voxloom::Pipeline::set_parameter);
  return line.manifest.empty() ? pipeline : pipeline.set_manifest(line.manifest);
}

}  // namespace cli
