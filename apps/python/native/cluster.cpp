// What voxloom.cluster needs: the two ends of a run on a cluster, and runs of regions.
#include <algorithm>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <voxloom/cluster.hpp>

#include "calls.hpp"

namespace python {
namespace {

using namespace voxloom;
using namespace nb::literals;
using Path = std::filesystem::path;
using Indices = std::vector<int64_t>;

nb::bytes bytes_from(const std::string& bytes) { return nb::bytes(bytes.data(), bytes.size()); }
std::string string_from(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

nb::dict texts_from(const std::map<std::string, std::string>& texts) {
  nb::dict result;
  for (const auto& [name, text] : texts) {
    result[readable(name)] = readable(text);
  }
  return result;
}

nb::dict fields_of(const ItemReport& item) {
  constexpr std::array statuses = {"done", "skipped", "failed"};
  nb::dict fields;
  fields["inputs"] = item.inputs;
  fields["outputs"] = item.outputs;
  fields["wildcards"] = texts_from(item.wildcards);
  fields["parameters"] = texts_from(item.parameters);
  fields["status"] = statuses.at(static_cast<size_t>(item.status));
  fields["error"] = readable(item.error);
  fields["device"] = readable(item.device);
  fields["seconds"] = item.seconds;
  fields["cancelled"] = item.cancelled;
  return fields;
}

/// Items that end wait here until Python asks, so that no callback needs the GIL.
class Run {
 public:
  Run(const Context& context, const Pipeline& pipeline, bool record, bool resume, bool fail_fast,
      const std::vector<Path>& other_outputs, bool tiles, int64_t least_tiles, int64_t memory,
      const std::optional<Path>& shared_folder) {
    BatchOptions batch = {
        .record = record, .resume = resume, .fail_fast = fail_fast, .other_outputs = other_outputs};
    batch.on_item = [this](const ItemReport& item, size_t ended, size_t total) {
      ended_.emplace_back(item, ended, total);
    };
    const ClusterOptions options = {tiles, least_tiles, memory, shared_folder.value_or("")};
    run_interruptibly([&](const std::stop_token& stop) {
      batch.stop = stop;
      coordinator_.emplace(context, pipeline, batch, options);
    });
  }
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  std::optional<Task> next() {
    return without_gil([&] { return coordinator_->next(); });
  }
  void end(const Task& task, const nb::bytes& reply) {
    const std::string bytes = string_from(reply);
    run_without_gil([&] { coordinator_->end(task, bytes); });
  }
  void give_up(const Task& task, const std::string& reason) {
    run_without_gil([&] { coordinator_->give_up(task, reason); });
  }
  nb::list take_ended() {
    nb::list items;
    for (const auto& [item, ended, total] : std::exchange(ended_, {})) {
      items.append(nb::make_tuple(fields_of(item), ended, total));
    }
    return items;
  }
  nb::tuple finish() {
    const Report report = without_gil([&] { return coordinator_->finish(); });
    nb::list items;
    for (const ItemReport& item : report.items) {
      items.append(fields_of(item));
    }
    nb::list errors;
    for (const std::string& error : report.errors) {
      errors.append(readable(error));
    }
    return nb::make_tuple(items, errors, report.seconds, readable(report.pipeline));
  }

 private:
  std::vector<std::tuple<ItemReport, size_t, size_t>> ended_;
  std::optional<Coordinator> coordinator_;
};

class StoppableWorker {
 public:
  explicit StoppableWorker(const Context& context) : worker_(context, stop_.get_token()) {}

  [[nodiscard]] nb::bytes run(const nb::bytes& task) const {
    const std::string bytes = string_from(task);
    return bytes_from(without_gil([&] { return worker_.run(bytes); }));
  }
  void stop() { stop_.request_stop(); }

 private:
  std::stop_source stop_;
  Worker worker_;
};

/// Whether a variable or a settings file gives it.
bool is_set(const std::string& setting) {
  return std::ranges::any_of(effective_settings({.project_folder = "."}), [&](const Setting& each) {
    return each.name == setting && each.origin != "default";
  });
}

/// With one output, or with none and so its last step.
nb::bytes pack_with_output(Pipeline pipeline, const std::optional<std::string>& output) {
  for (const std::string& name : output ? pipeline.outputs() : std::vector<std::string>()) {
    pipeline.remove_output(name);
  }
  return bytes_from(pack_pipeline(output ? pipeline.add_output(*output) : pipeline));
}

/// For each input, the start and the shape of the region on which one of the output depends.
auto needed(const Context& context, const Pipeline& pipeline,
            const std::map<std::string, ImageInfo>& inputs, const std::string& output,
            const Indices& start, const Indices& shape) {
  const Outline outline =
      without_gil([&] { return context.outline(pipeline, inputs, {{output, {start, shape}}}); });
  std::map<std::string, std::pair<Indices, Indices>> regions;
  for (const auto& [name, region] : outline.needed) {
    regions[name] = {region.start, region.shape};
  }
  return regions;
}

/// `places` has the whole of each input, and where the given part starts in it.
Image run_region(const Context& context, const Pipeline& pipeline, const Inputs& inputs,
                 const std::map<std::string, std::pair<ImageInfo, Indices>>& places,
                 const std::string& output, const Indices& start, const Indices& shape,
                 const std::string& device) {
  RunOptions options = {.regions = {{output, {start, shape}}}, .device = device};
  for (const auto& [name, place] : places) {
    options.parts[name] = {place.first, place.second};
  }
  return interruptibly([&](const std::stop_token& stop) {
    options.stop = stop;
    return std::get<Image>(context.run(pipeline, inputs, options).at(output));
  });
}

}  // namespace

void bind_cluster(nb::module_& module) {
  nb::class_<Task>(module, "Task")
      .def_prop_ro("name", [](const Task& task) { return readable(task.name); })
      .def_prop_ro("bytes", [](const Task& task) { return bytes_from(task.bytes); });
  nb::class_<Run>(module, "Coordinator")
      .def(nb::init<const Context&, const Pipeline&, bool, bool, bool, const std::vector<Path>&,
                    bool, int64_t, int64_t, const std::optional<Path>&>(),
           "context"_a, "pipeline"_a, "record"_a, "resume"_a, "fail_fast"_a, "other_outputs"_a,
           "tiles"_a, "least_tiles"_a, "memory"_a, "shared_folder"_a.none())
      .def("next", &Run::next)
      .def("end", &Run::end)
      .def("give_up", &Run::give_up)
      .def("take_ended", &Run::take_ended)
      .def("finish", &Run::finish);
  nb::class_<StoppableWorker>(module, "Worker")
      .def(nb::init<const Context&>())
      .def("run", &StoppableWorker::run)
      .def("stop", &StoppableWorker::stop);
  module.def("is_set", is_set);
  module.def("pack_pipeline", pack_with_output, "pipeline"_a, "output"_a.none());
  module.def("unpack_pipeline",
             [](const nb::bytes& bytes) { return unpack_pipeline(string_from(bytes)); });
  module.def("needed", needed);
  module.def("run_region", run_region);
}

}  // namespace python
