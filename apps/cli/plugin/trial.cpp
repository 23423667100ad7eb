#include "plugin/trial.hpp"

#include "plugin/samples.hpp"

namespace cli {
namespace {

std::string guess_for(const voxloom::ParameterInfo& parameter) {
  if (parameter.type == "choice") {
    return parameter.choices.front();
  }
  const std::map<std::string, std::string> words = {{"boolean", "true"},
                                                    {"type", "int16"},
                                                    {"code", "input1[1] - input1"},
                                                    {"text", "label"},
                                                    {"formula", "voxels > 1"}};
  const double number =
      std::min(std::max(2.0, parameter.minimum.value_or(2)), parameter.maximum.value_or(HUGE_VAL));
  return words.contains(parameter.type) ? words.at(parameter.type) : fmt::format("{}", number);
}

/// The required parameters alone, and then with each of those that have no default.
std::vector<voxloom::Parameters> guesses_for(const voxloom::OperationInfo& operation,
                                             const voxloom::Parameters& given) {
  std::vector<voxloom::Parameters> guesses(1);
  for (const voxloom::ParameterInfo& parameter : operation.parameters) {
    if (given.contains(parameter.name) || parameter.required) {
      guesses[0][parameter.name] =
          given.contains(parameter.name) ? given.at(parameter.name) : guess_for(parameter);
    }
  }
  for (const voxloom::ParameterInfo& parameter : operation.parameters) {
    if (!parameter.default_value && !guesses[0].contains(parameter.name)) {
      guesses.push_back(guesses[0]);
      guesses.back()[parameter.name] = guess_for(parameter);
    }
  }
  return guesses;
}

}  // namespace

Trial::Trial(Testbed& testbed, voxloom::OperationInfo operation, const Announce& announce)
    : operation_(std::move(operation)) {
  const auto needs = [&](const char* kind) {
    return std::ranges::any_of(
        operation_.inputs, [&](const auto& port) { return port.kind == kind && !port.optional; });
  };
  if (needs("scalar")) {
    throw Inapplicable("it needs a scalar input");
  }
  std::string first_refusal;
  const auto runs_on = [&](const std::string& device) {
    for (const voxloom::Parameters& parameters : guesses_for(operation_, testbed.parameters)) {
      for (const voxloom::ImageInfo& sample : odd_samples()) {
        announce(case_text(sample, parameters, device));
        try {
          std::ignore = run_or_throw(testbed.context(device), sample, parameters, 0);
          std::tie(device_, sample_, parameters_) = std::tie(device, sample, parameters);
          return true;
        } catch (const voxloom::Error& error) {
          if (!is_refusal(error)) {
            throw;
          }
          first_refusal = first_refusal.empty() ? error.what() : first_refusal;
        }
      }
    }
    return false;
  };
  if (!runs_on("cpu") && std::ranges::none_of(testbed.devices(), runs_on)) {
    announce("");
    if (needs("table")) {
      throw Inapplicable("it refuses a table from `measure`");
    }
    throw std::runtime_error(
        first_refusal +
        "\nIt refuses every sample. If it needs other parameters, give them as NAME=VALUE.");
  }
}

std::vector<voxloom::Parameters> Trial::variants() const {
  std::vector<voxloom::Parameters> all = {parameters_};
  for (const voxloom::ParameterInfo& parameter : operation_.parameters) {
    for (const std::string& choice :
         parameter.type == "boolean" ? Words{"true", "false"} : parameter.choices) {
      if (choice != parameter.default_value) {
        all.push_back(parameters_);
        all.back()[parameter.name] = choice;
      }
    }
  }
  return all;
}

voxloom::Results Trial::run_or_throw(const voxloom::Context& context,
                                     const voxloom::ImageInfo& sample,
                                     const voxloom::Parameters& parameters, uint32_t seed) const {
  voxloom::Pipeline pipeline;
  voxloom::Inputs inputs;
  const bool takes_code =
      std::ranges::count(operation_.parameters, "code", &voxloom::ParameterInfo::type) > 0;
  Words names;
  for (const voxloom::PortInfo& port :
       takes_code ? std::vector<voxloom::PortInfo>{{"", "image"}} : operation_.inputs) {
    if (port.kind == "scalar" || (port.kind == "table" && port.optional)) {
      break;
    }
    const std::string name = fmt::format("input{}", names.size() + 1);
    pipeline.add_input(name);
    inputs.emplace(name, sample_image(sample, 16 * seed + names.size()));
    names.push_back(port.kind == "table" ? "table_of_" + name : name);
    if (port.kind == "table") {
      pipeline.add_step("measure", {{"in", name}, {"id", names.back()}});
    }
  }
  voxloom::Parameters keys = parameters;
  keys["id"] = "result";
  keys["in"] = fmt::format("[{}]", fmt::join(names, ", "));
  pipeline.add_step(operation_.name, keys);
  for (const voxloom::PortInfo& output : operation_.outputs) {
    pipeline.add_output(operation_.outputs.size() == 1 ? "result" : "result." + output.name);
  }
  return context.run(pipeline, inputs);
}

std::optional<voxloom::Results> Trial::run(const voxloom::Context& context,
                                           const voxloom::ImageInfo& sample,
                                           const voxloom::Parameters& parameters,
                                           uint32_t seed) const {
  try {
    return run_or_throw(context, sample, parameters, seed);
  } catch (const voxloom::Error& error) {
    if (!is_refusal(error)) {
      throw;
    }
    return std::nullopt;
  }
}

std::string case_text(const voxloom::ImageInfo& sample, const voxloom::Parameters& parameters,
                      const std::string& device) {
  std::string text = fmt::format("{} {}", to_string(sample.type), fmt::join(sample.shape, "x"));
  for (const auto& [name, value] : parameters) {
    text += fmt::format(", {}={}", name, value);
  }
  return text + ", on " + device;
}

}  // namespace cli
