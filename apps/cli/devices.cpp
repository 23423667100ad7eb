#include <fmt/format.h>

#include "printing.hpp"

namespace cli {
namespace {

using voxloom::Device;

Json device_json(const Device& device, bool automatic, bool verbose) {
  Json json = {{"id", device.id()},
               {"backend", device.backend()},
               {"name", device.name()},
               {"type", device.is_gpu() ? "gpu" : "cpu"},
               {"memory", device.memory()},
               {"vendor", device.vendor()},
               {"uuid", text_or_null(device.uuid())},
               {"float64", device.has_float64()},
               {"auto", automatic}};
  if (verbose) {
    json["properties"] = Json::object();
    for (const Device::Property& property : device.properties()) {
      json["properties"][property.section][property.name] = property.value;
    }
  }
  return json;
}

void print_properties(const Device& device) {
  std::string section;
  for (const Device::Property& property : device.properties()) {
    if (std::exchange(section, property.section) != property.section) {
      fmt::print("  {}\n", section);
    }
    fmt::print("    {:<52} {}\n", property.name, property.value);
  }
}

Json threading_json(const voxloom::ThreadingInfo& threading) {
  return {{"layer", threading.layer},
          {"threads", threading.threads},
          {"available", threading.available}};
}

void print_threading(const voxloom::ThreadingInfo& threading) {
  fmt::print("\nThreading\n  layer      {}\n  threads    {}\n  available  {}\n", threading.layer,
             threading.threads, fmt::join(threading.available, ", "));
}

}  // namespace

ExitStatus devices(const CommandLine& line, const voxloom::Context& context) {
  const std::vector<Device> all = context.devices();
  const std::string automatic = context.device("auto").id();
  if (line.json) {
    Json list = Json::array();
    for (const Device& device : all) {
      list.push_back(device_json(device, device.id() == automatic, line.verbose));
      if (line.verbose && device.id() == context.device("cpu").id()) {
        list.back()["threading"] = threading_json(context.threading());
      }
    }
    print_json(list);
    return all_done;
  }
  std::vector<Words> rows = {{"", "id", "type", "memory", "name"}};
  for (const Device& device : all) {
    rows.push_back({device.id() == automatic ? "*" : "", device.id(),
                    device.is_gpu() ? "gpu" : "cpu",
                    size_text(static_cast<int64_t>(device.memory())), device.name()});
  }
  print_rows(rows);
  fmt::print("\n* is what `auto` picks for a large job.\n");
  for (const auto& [backend, reason] : context.absent_backends()) {
    fmt::print("{} is absent: {}\n", backend, reason);
  }
  if (!line.verbose) {
    return all_done;
  }
  print_threading(context.threading());
  for (const Device& device : all) {
    fmt::print("\n{}: {}{}\n", device.id(), device.name(),
               device.id() == automatic ? " (auto)" : "");
    print_properties(device);
  }
  return all_done;
}

}  // namespace cli
