#include "pipeline/argument.hpp"

#include "image/info.hpp"
#include "plugin/descriptors.hpp"

namespace voxloom::host {
namespace {

std::string quoted(const vx_parameter& parameter) { return fmt::format("'{}'", parameter.name); }

void check_range(const vx_parameter& parameter, double value, const Position& position) {
  const char* unit = parameter.kind == VX_PARAMETER_LENGTH ? " voxels" : "";
  if ((parameter.flags & VX_PARAMETER_MINIMUM) != 0 && !(value >= parameter.minimum)) {
    fail_at(position, "'{}' must be at least {}{}, not {}", parameter.name, parameter.minimum, unit,
            value);
  }
  if ((parameter.flags & VX_PARAMETER_MAXIMUM) != 0 && !(value <= parameter.maximum)) {
    fail_at(position, "'{}' must be at most {}{}, not {}", parameter.name, parameter.maximum, unit,
            value);
  }
}

vx_scalar number_in(const vx_parameter& parameter, const Node& node, bool whole) {
  const char* needs = whole ? "a whole number" : "a number";
  const auto number = parse_number(node.scalar(quoted(parameter), needs));
  const double value = number ? vx::value_of<double>(*number) : 0;
  if (!number || (whole && (value != std::floor(value) || std::abs(value) >= 0x1p63))) {
    fail_at(node.position, "'{}' needs {}, not {}", parameter.name, needs, node.description());
  }
  check_range(parameter, value, node.position);
  return whole ? vx::converted(*number, VX_INT64) : *number;
}

uint32_t choice_in(std::string_view name, const Node& node, const Names& choices) {
  const std::string& word = node.scalar(fmt::format("'{}'", name), "a word");
  const uint32_t unit = unit_named(word);  // A unit has several spellings.
  const auto found = std::ranges::find(choices, unit == VX_UNIT_NONE ? word : unit_name(unit));
  if (found == choices.end()) {
    fail_at(node.position, "'{}' cannot be {}{}", name, node.description(),
            suggestion(node.text, choices));
  }
  return found - choices.begin();
}

Argument::Length length_in(const vx_parameter& parameter, const Node& node) {
  const bool may_be_physical = parameter.kind == VX_PARAMETER_LENGTH;
  const std::string& text = node.scalar(quoted(parameter), "a number for each axis");
  const size_t unit_start = text.find_last_of("0123456789. ") + 1;
  if (!may_be_physical && unit_start > 0 && unit_named(text.substr(unit_start)) != VX_UNIT_NONE) {
    fail_at(node.position,
            "'{}' takes a number alone; if the operation has a `unit`, give that instead",
            parameter.name);
  }
  if (!may_be_physical || unit_start == 0 || parse_number(text)) {
    const bool whole = (parameter.flags & VX_PARAMETER_WHOLE) != 0;
    return {vx::value_of<double>(number_in(parameter, node, whole)), VX_UNIT_NONE, node.position};
  }
  const auto number = parse_number(trimmed(text.substr(0, unit_start)));
  const uint32_t unit = unit_named(text.substr(unit_start));
  if (!number || unit == VX_UNIT_NONE) {
    fail_at(node.position, "'{}' needs voxels (2) or a length in mm, um or nm (1.5mm), not {}",
            parameter.name, node.description());
  }
  return {vx::value_of<double>(*number), unit, node.position};
}

void parse_per_axis(const vx_parameter& parameter, const Node& node, Argument& argument) {
  if (node.is(Node::Form::map)) {
    for (size_t index = 0; index < node.keys.size(); ++index) {
      const Node& key = node.keys[index];
      if (key.text.find(':') != std::string::npos) {
        fail_at(key.position, "put a space after the colon, as in {{x: 2}}");
      }
      argument.per_axis[choice_in("axis", key, {"x", "y", "z"})] =
          length_in(parameter, node.items[index]);
    }
  } else if (node.is(Node::Form::list)) {
    if (node.items.empty() || node.items.size() > 3) {
      fail_at(node.position, "'{}' needs values for x, y and z, not {}", parameter.name,
              node.items.size());
    }
    for (size_t axis = 0; axis < node.items.size(); ++axis) {
      argument.per_axis[axis] = length_in(parameter, node.items[axis]);
    }
  } else {
    argument.per_axis.fill(length_in(parameter, node));
  }
}

void flatten(const vx_parameter& parameter, const Node& node, std::vector<double>& numbers) {
  if (!node.is(Node::Form::list)) {
    numbers.push_back(vx::value_of<double>(number_in(parameter, node, false)));
    return;
  }
  for (const Node& item : node.items) {
    flatten(parameter, item, numbers);
  }
}

/// Relative to the file that names it.
std::string file_in(const vx_parameter& parameter, const Node& node) {
  namespace fs = std::filesystem;
  const Source* source = node.position.source.get();
  const fs::path folder = source ? source->folder / fs::path(source->name).parent_path() : "";
  const fs::path path = folder / node.scalar(quoted(parameter), "a path");
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
    fail_at(node.position, "there is no file {}", path.string());
  }
  return fs::absolute(path);
}

double in_voxels(const vx_parameter& parameter, const Argument::Length& length,
                 const vx_image_info& grid, int axis) {
  if (length.unit == VX_UNIT_NONE) {
    return length.value;
  }
  if (grid.unit == VX_UNIT_NONE) {
    fail_at(
        length.position,
        "'{}' is in {}, but the image has no unit; give it in voxels, or add a set_geometry step",
        parameter.name, unit_name(length.unit));
  }
  double voxels = length.value * vx::millimetres(length.unit) /
                  (grid.spacing[axis] * vx::millimetres(grid.unit));
  // 0.3mm over 0.1mm is 3, whatever binary fractions make of it.
  const double halves = std::round(2 * voxels) / 2;
  voxels = std::abs(voxels - halves) <= 1e-12 * std::abs(voxels) ? halves : voxels;
  voxels = (parameter.flags & VX_PARAMETER_WHOLE) != 0 ? std::round(voxels) : voxels;
  check_range(parameter, voxels, length.position);
  return voxels;
}

}  // namespace

Argument parse_argument(const vx_parameter& parameter, const Node& node) {
  Argument argument{node};
  switch (parameter.kind) {
    case VX_PARAMETER_NUMBER:
    case VX_PARAMETER_INTEGER:
      argument.number = number_in(parameter, node, parameter.kind == VX_PARAMETER_INTEGER);
      break;
    case VX_PARAMETER_BOOLEAN:
      if (const auto truth = parse_truth(node.text)) {
        argument.choice = *truth ? 1 : 0;
        break;
      }
      fail_at(node.position, "'{}' needs true or false, not {}", parameter.name,
              node.description());
    case VX_PARAMETER_CHOICE:
      argument.choice = choice_in(parameter.name, node, strings_of(parameter.choices));
      break;
    case VX_PARAMETER_TYPE: argument.choice = parse_type(node); break;
    case VX_PARAMETER_PER_AXIS:
    case VX_PARAMETER_LENGTH: parse_per_axis(parameter, node, argument); break;
    case VX_PARAMETER_NUMBERS: flatten(parameter, node, argument.numbers); break;
    case VX_PARAMETER_FILE: argument.node.text = file_in(parameter, node); break;
    default: argument.node.text = node.scalar(quoted(parameter), "text");
  }
  return argument;
}

vx_argument bind_argument(const vx_parameter& parameter, const Argument& argument,
                          const vx_image_info& grid) {
  auto abi = vx::sized<vx_argument>();
  abi.present = argument.node.is(Node::Form::null) ? 0 : 1;
  abi.number = argument.number;
  abi.text = argument.node.text.c_str();
  abi.choice = argument.choice;
  abi.count = argument.numbers.size();
  abi.numbers = argument.numbers.data();
  if (parameter.kind != VX_PARAMETER_PER_AXIS && parameter.kind != VX_PARAMETER_LENGTH) {
    return abi;
  }
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    const auto& length = argument.per_axis[axis];
    // One pipeline serves 2D and 3D images, so a value for an absent axis is no mistake.
    if (length && vx::has_axis(grid, axis)) {
      abi.per_axis[axis] = in_voxels(parameter, *length, grid, axis);
      abi.axes |= vx::axis_bit(axis);
      abi.physical_axes |= length->unit != VX_UNIT_NONE ? vx::axis_bit(axis) : 0;
    } else if (!length && argument.node.is(Node::Form::list) && vx::has_axis(grid, axis) &&
               grid.type != VX_NO_TYPE) {
      fail_at(argument.node.position,
              "'{}' has no value for the image's {} axis; list x, y and z, or name the axes as in "
              "{{x: 2, y: 2}}",
              parameter.name, vx::axis_letters[axis]);
    }
  }
  return abi;
}

vx_type parse_type(const Node& node) {
  return VX_UINT8 + choice_in("type", node, {vx::type_names.begin() + 1, vx::type_names.end()});
}

const char* parameter_kind_name(uint32_t kind) {
  constexpr std::array names = {"number",   "integer", "boolean", "choice", "text", "type",
                                "per-axis", "length",  "numbers", "code",   "file", "formula"};
  return names.at(kind - VX_PARAMETER_NUMBER);
}

}  // namespace voxloom::host
