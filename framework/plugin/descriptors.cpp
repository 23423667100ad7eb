#include "plugin/descriptors.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <voxloom/sdk/abi_struct.hpp>

#include "diagnostics/errors.hpp"

namespace voxloom::host {
namespace {

void require(bool condition, std::string_view subject, std::string_view complaint) {
  if (!condition) {
    fail(Kind::plugin, "{} {}", subject, complaint);
  }
}

template <class Struct>
std::vector<Struct> named_list(const Struct* const* list, std::string_view what) {
  std::vector<Struct> items;
  std::set<std::string_view> names;
  for (const Struct* foreign : vx::entries(list)) {
    const Struct& item = items.emplace_back(vx::widened(foreign));
    require(item.name != nullptr, what, "has no name; is its `size` set?");
    const std::string subject = fmt::format("{} '{}'", what, item.name);
    require(is_identifier(item.name), subject, "needs a name of letters, digits and underscores");
    require(names.insert(item.name).second, subject, "is declared twice");
  }
  return items;
}

void check_backend(const vx_backend& backend) {
  const std::string subject = fmt::format("backend '{}'", backend.name);
  require(backend.start && backend.stop && backend.device_info && backend.properties &&
              backend.open && backend.close && backend.allocate && backend.release &&
              backend.create_queue && backend.destroy_queue && backend.copy && backend.fill &&
              backend.record && backend.follow && backend.wait && backend.destroy_event,
          subject, "lacks a required function");
  if ((backend.flags & VX_BACKEND_NATIVE) != 0) {
    require(backend.extension != nullptr, subject, "is native but offers no evaluator");
  } else {
    require(backend.compile && backend.save && backend.destroy_program && backend.launch, subject,
            "cannot compile and launch kernels");
  }
}

void check_format(const vx_format& format) {
  const std::string subject = fmt::format("format '{}'", format.name);
  require(format.open || format.create || format.write_table, subject, "neither reads nor writes");
  require(!format.open || (format.read && format.close), subject, "has `open` without the rest");
  require(!format.create || (format.write && format.commit && format.destroy), subject,
          "has `create` without the rest");
  for (const std::string& extension : strings_of(format.extensions)) {
    require(extension.starts_with('.') && extension == lower_case(extension), subject,
            "has an extension that is not a dot and lower-case letters");
  }
}

std::vector<vx_threading> read_layers(const vx_plugin& plugin) {
  const void* table = plugin.extension ? plugin.extension(VX_EXTENSION_THREADING) : nullptr;
  const std::array<const vx_threading*, 2> list = {static_cast<const vx_threading*>(table)};
  auto layers = named_list(list.data(), "threading layer");
  for (const vx_threading& layer : layers) {
    require(layer.start && layer.stop && layer.run, fmt::format("threading layer '{}'", layer.name),
            "lacks a required function");
  }
  return layers;
}

void check_schema(const Operation& operation, const std::string& subject) {
  require(!operation.outputs.empty(), subject, "has no output");
  for (const auto* ports : {&operation.inputs, &operation.outputs}) {
    for (const vx_port& port : *ports) {
      require(port.kind >= VX_VALUE_IMAGE && port.kind <= VX_VALUE_SCALAR, subject,
              "has an input or output of a kind that this Voxloom does not know");
    }
  }
  const auto images = std::ranges::count(operation.outputs, VX_VALUE_IMAGE, &vx_port::kind);
  require(!operation.abi.run || images == 0 || images == std::ssize(operation.outputs), subject,
          "mixes images with other outputs");
  for (const vx_parameter& parameter : operation.parameters) {
    const std::string_view name = parameter.name;
    require(parameter.kind >= VX_PARAMETER_NUMBER && parameter.kind <= VX_PARAMETER_FORMULA,
            subject, "has a parameter of a kind that this Voxloom does not know");
    require(parameter.kind != VX_PARAMETER_CHOICE || !vx::entries(parameter.choices).empty(),
            subject, "has a choice parameter without choices");
    require(name != "op" && name != "id" && name != "in" && name != "device", subject,
            "has a parameter named op, id, in or device, which every step has");
  }
}

void check_body(const vx_operation& abi, const std::string& subject) {
  const int bodies =
      (abi.expression ? 1 : 0) + (abi.expansion ? 1 : 0) + (abi.expand ? 1 : 0) + (abi.run ? 1 : 0);
  require(bodies == 1, subject, "needs exactly one of expression, expansion, expand and run");
  require(!abi.run || (abi.flags & (VX_OPERATION_NATIVE | VX_OPERATION_KERNELS)) != 0, subject,
          "runs on no device: set VX_OPERATION_NATIVE, VX_OPERATION_KERNELS or both");
  require(abi.tiling <= VX_TILING_MERGE, subject, "tiles in a way that this Voxloom does not know");
  require(abi.tiling != VX_TILING_MERGE || (abi.partial && abi.merge), subject,
          "tiles by merging but lacks `partial` or `merge`");
  require(abi.tiling != VX_TILING_LINES || abi.line_axes, subject,
          "tiles by lines but lacks `line_axes`");
}

Operation read_operation(const vx_operation& abi, const vx_operation* original,
                         const std::string& plugin) {
  const std::string subject = fmt::format("operation '{}'", abi.name);
  Operation operation{abi,
                      original,
                      abi.name,
                      plugin,
                      named_list(abi.inputs, subject + ": input"),
                      named_list(abi.outputs, subject + ": output"),
                      named_list(abi.parameters, subject + ": parameter")};
  check_schema(operation, subject);
  check_body(abi, subject);
  return operation;
}

std::optional<vx_shared_format> read_sharing(const vx_plugin& abi,
                                             const std::vector<vx_format>& formats) {
  const void* table = abi.extension ? abi.extension(VX_EXTENSION_SHARED_FORMAT) : nullptr;
  if (table == nullptr) {
    return std::nullopt;
  }
  const vx_shared_format sharing = vx::widened(static_cast<const vx_shared_format*>(table));
  const auto is_named = [&](const vx_format& format) {
    constexpr uint32_t regions = VX_FORMAT_READS_REGIONS | VX_FORMAT_WRITES_REGIONS;
    return text_or_empty(sharing.name) == format.name && (format.flags & regions) == regions;
  };
  require(std::ranges::any_of(formats, is_named), "the shared format",
          "names none of the plugin's formats that reads and writes regions");
  require(sharing.reading_block && sharing.writing_block && sharing.count_parts && sharing.finish,
          "the shared format", "lacks a function");
  return sharing;
}

}  // namespace

int Operation::parameter_index(std::string_view parameter) const {
  const auto found = std::ranges::find(parameters, parameter, &vx_parameter::name);
  return found == parameters.end() ? -1 : static_cast<int>(found - parameters.begin());
}

Descriptors read_descriptors(const vx_plugin* plugin) {
  const vx_plugin abi = vx::widened(plugin);
  require(abi.name != nullptr, "the plugin", "has no name; is its `size` set?");
  Descriptors result{
      abi.name, text_or_empty(abi.version),        named_list(abi.backends, "backend"),
      {},       named_list(abi.formats, "format"), read_layers(abi)};
  std::ranges::for_each(result.backends, check_backend);
  std::ranges::for_each(result.formats, check_format);
  result.sharing = read_sharing(abi, result.formats);
  const auto operations = named_list(abi.operations, "operation");
  for (size_t index = 0; index < operations.size(); ++index) {
    result.operations.push_back(read_operation(operations[index], abi.operations[index], abi.name));
  }
  return result;
}

Names strings_of(const char* const* list) {
  const auto items = vx::entries(list);
  return {items.begin(), items.end()};
}

bool is_identifier(std::string_view name) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  return !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, [&](char letter) {
    return is_digit(letter) || letter == '_' || ((letter | 32) >= 'a' && (letter | 32) <= 'z');
  });
}

const char* value_kind_name(uint32_t kind) {
  if (kind == VX_VALUE_IMAGE) {
    return "image";
  }
  return kind == VX_VALUE_TABLE ? "table" : "scalar";
}

}  // namespace voxloom::host
