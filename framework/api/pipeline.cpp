#include <voxloom/pipeline.hpp>

#include "pipeline/pipeline_file.hpp"

namespace voxloom {
namespace {

using namespace host;

Node setting_name(const std::string& name, const std::string& value) {
  return scalar_node(name, start_of("", name + "=" + value));
}

FileBinding binding_from_caller(const std::string& name, const std::string& path) {
  const Position position = setting_name(name, path).position;
  return {name, position, scalar_node(path, {position.source, name.size() + 1}), {}};
}

}  // namespace

Pipeline Pipeline::load(const std::filesystem::path& file) {
  return Pipeline(std::make_shared<PipelineFile>(load_pipeline(file)));
}

Pipeline Pipeline::parse(const std::string& text) {
  return Pipeline(std::make_shared<PipelineFile>(parse_pipeline(start_of("pipeline", text))));
}

Pipeline Pipeline::single(const std::string& operation, size_t input_count,
                          const Parameters& parameters) {
  auto file = std::make_shared<PipelineFile>();
  Node inputs{Node::Form::list};
  for (size_t number = 1; number <= input_count; ++number) {
    inputs.items.push_back(scalar_node(fmt::format("input{}", number)));
    file->inputs.push_back({inputs.items.back().text, {}, {}, {}});
  }
  Node step;
  for (const auto& [name, value] : parameters) {
    if (name == "op" || name == "id" || name == "in") {
      fail(Kind::usage, "{} has no parameter '{}'", operation, name);
    }
    step.set(setting_name(name, value), parse_setting(name, value));
  }
  step.set(scalar_node("op"), scalar_node(operation));
  step.set(scalar_node("id"), scalar_node("result"));
  step.set(scalar_node("in"), inputs);
  file->steps.items = {step};
  file->outputs = {{"result", {}, {}, {}}};
  return Pipeline(file);
}

Pipeline& Pipeline::set_input(const std::string& name, const std::string& path) {
  auto file = std::make_shared<PipelineFile>(*state_);
  const auto input = std::ranges::find(file->inputs, name, &FileBinding::name);
  if (input == file->inputs.end()) {
    fail(Kind::usage, "the pipeline has no input '{}'{}", name,
         suggestion(name, names_of(file->inputs)));
  }
  *input = binding_from_caller(name, path);
  state_ = file;
  return *this;
}

Pipeline& Pipeline::set_output(const std::string& name, const std::string& path) {
  auto file = std::make_shared<PipelineFile>(*state_);
  const auto output = std::ranges::find(file->outputs, name, &FileBinding::name);
  (output == file->outputs.end() ? file->outputs.emplace_back() : *output) =
      binding_from_caller(name, path);
  state_ = file;
  return *this;
}

Pipeline& Pipeline::set_manifest(const std::string& path) {
  auto file = std::make_shared<PipelineFile>(*state_);
  file->manifest = binding_from_caller("manifest", path);
  state_ = file;
  return *this;
}

Pipeline& Pipeline::set_parameter(const std::string& name, const std::string& value) {
  auto file = std::make_shared<PipelineFile>(*state_);
  if (file->parameters.find(name) == nullptr) {
    fail(Kind::usage, "the pipeline's 'params' has no '{}'{}", name,
         suggestion(name, file->parameters.key_names()));
  }
  file->parameters.set(scalar_node(name), parse_setting(name, value));
  state_ = file;
  return *this;
}

}  // namespace voxloom
