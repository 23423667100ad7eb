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

Pipeline::Pipeline() : state_(std::make_shared<PipelineFile>()) {}

Pipeline Pipeline::single(const std::string& operation, size_t input_count,
                          const Parameters& parameters) {
  Pipeline pipeline;
  for (size_t number = 1; number <= input_count; ++number) {
    pipeline.add_input(fmt::format("input{}", number));
  }
  Parameters keys = {{"id", "result"}, {"in", fmt::format("[{}]", joined(pipeline.inputs()))}};
  for (const auto& [name, value] : parameters) {
    if (!keys.emplace(name, value).second) {
      fail(Kind::usage, "{} has no parameter '{}'", operation, name);
    }
  }
  return pipeline.add_step(operation, keys).add_output("result");
}

Pipeline& Pipeline::add_input(const std::string& name) {
  auto file = std::make_shared<PipelineFile>(*state_);
  if (std::ranges::count(file->inputs, name, &FileBinding::name) > 0) {
    fail(Kind::usage, "the pipeline already has an input '{}'", name);
  }
  file->inputs.push_back({name, {}, {}, {}});
  state_ = file;
  return *this;
}

Pipeline& Pipeline::add_step(const std::string& operation, const Parameters& keys) {
  Node step;
  for (const auto& [name, value] : keys) {
    if (name == "op") {
      fail(Kind::usage, "{} has no parameter 'op'", operation);
    }
    // The command makes up these two, so its messages must not point at them.
    Node node = parse_setting(name, value);
    if (name == "id" || name == "in") {
      node.position = {};
      std::ranges::for_each(node.items, [](Node& item) { item.position = {}; });
    }
    step.set(setting_name(name, value), node);
  }
  step.set(scalar_node("op"), scalar_node(operation, start_of("", operation)));
  auto file = std::make_shared<PipelineFile>(*state_);
  file->steps.items.push_back(step);
  state_ = file;
  return *this;
}

Pipeline& Pipeline::add_output(const std::string& name) {
  auto file = std::make_shared<PipelineFile>(*state_);
  if (std::ranges::count(file->outputs, name, &FileBinding::name) == 0) {
    file->outputs.push_back({name, {}, {}, {}});
  }
  state_ = file;
  return *this;
}

Pipeline& Pipeline::remove_output(const std::string& name) {
  auto file = std::make_shared<PipelineFile>(*state_);
  std::erase_if(file->outputs, [&](const FileBinding& output) { return output.name == name; });
  state_ = file;
  return *this;
}

std::vector<std::string> Pipeline::inputs() const { return names_of(state_->inputs); }

std::vector<std::string> Pipeline::outputs() const { return names_of(state_->outputs); }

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
  file->overridden.push_back(name);
  file->parameters.set(scalar_node(name), parse_setting(name, value));
  state_ = file;
  return *this;
}

}  // namespace voxloom
