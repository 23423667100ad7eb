#include "batch/job.hpp"

#include "graph/decisions.hpp"

namespace voxloom::host {

Job::Job(const PipelineFile& file, const StepList& steps, const Item& item, Runtime& runtime,
         std::string owner)
    : item_(item), runtime_(runtime), owner_(std::move(owner)) {
  std::vector<vx_image_info> infos;
  for (const std::filesystem::path& path : item.inputs) {
    readers_.push_back(open_image(path, runtime.registry(), runtime.services()));
    infos.push_back(readers_.back()->info());
    companions_.push_back(readers_.back()->header().companions);
  }
  graph_ = build_graph(file, steps, infos, runtime.registry(), runtime.services());
  if (!companions_.empty()) {
    std::ranges::copy(graph_.files, std::back_inserter(companions_.front()));
  }
  if (graph_.undecided) {
    rebuild_ = [file, steps, infos, &runtime](const std::vector<Table>& decisions) {
      return build_graph(file, steps, infos, runtime.registry(), runtime.services(), decisions);
    };
  }
}

void Job::decide(Attempt& attempt, RunSettings settings) {
  settings.scratch_folder = runtime_.services().abi()->scratch_folder;
  graph_ = decided(std::move(graph_), rebuild_, [&](Graph deciding) {
    PlanRequest request = plan_request();
    request.outputs.resize(1);
    const Plan plan = attempt.plan(std::move(deciding), request, runtime_.devices());
    return execute(plan, open_inputs(plan, settings.trace), settings).front().table;
  });
}

void Job::list_sources(SourceFiles& sources) const {
  for (size_t index = 0; index < companions_.size(); ++index) {
    sources.add(item_.inputs[index], companions_[index]);
  }
}

PlanRequest Job::plan_request() const {
  PlanRequest request = runtime_.request_for({});
  for (const auto& reader : readers_) {
    request.inputs.push_back({true, reader->header().reads_regions});
  }
  return request;
}

void Job::check_outputs(const std::vector<Target>& targets) {
  for (size_t index = 0; index < targets.size(); ++index) {
    const std::filesystem::path path = targets[index].pattern.filled(item_.values);
    first_output_ = index == 0 ? path : first_output_;
    auto file = std::make_unique<OutputFile>(path, graph_.outputs[index].symbol,
                                             runtime_.registry(), runtime_.services(), owner_);
    files_.push_back(targets[index].gathers ? nullptr : std::move(file));
  }
}

const Plan& Job::plan(const std::vector<Target>& targets, Attempt& attempt) {
  check_outputs(targets);
  PlanRequest request = plan_request();
  // What only the preview reads may lie in a scratch file.
  request.outputs.resize(graph_.outputs.size(), {!targets.empty()});
  for (size_t index = 0; index < files_.size(); ++index) {
    request.outputs[index].regions = files_[index] && files_[index]->writes_regions();
  }
  plan_ = attempt.plan(graph_, request, runtime_.devices());
  return plan_;
}

GivenStores Job::open_inputs(const Plan& plan, Trace* trace) const {
  GivenStores stores;
  Lane& host = plan.host->lane();
  for (ValueId value = 0; plan.is_input(value); ++value) {
    const auto span = [&] {
      return Span{.name = graph_.values[value].name, .kind = "read", .bytes = plan.bytes(value)};
    };
    if (plan.homes[value].place == Home::Place::file) {
      stores[value] = reading_store(readers_[value], plan.host);
    } else {
      Trace::time(trace, host, span,
                  [&] { stores[value] = memory_store(readers_[value]->read_whole(host)); });
    }
  }
  return stores;
}

GivenStores Job::open_stores(Trace* trace) {
  GivenStores stores = open_inputs(plan_, trace);
  readers_.clear();
  for (size_t index = 0; index < files_.size(); ++index) {
    const Symbol& symbol = plan_.graph.outputs[index].symbol;
    if (plan_.homes[symbol.value].place == Home::Place::file && !plan_.is_input(symbol.value)) {
      stores[symbol.value] = writing_store(*files_[index], symbol.info.type, plan_.host);
    }
  }
  return stores;
}

std::vector<Table> Job::run(RunSettings settings, const SourceFiles& sources) {
  // The system's temporary folder often lies in memory, and the outputs' disk has to have room.
  if (settings.scratch_folder.empty()) {
    settings.scratch_folder = existing_folder_of(first_output_);
  }
  std::vector<Outcome> outcomes = execute(plan_, open_stores(settings.trace), settings);
  std::vector<Table> tables(files_.size());
  Lane& host = plan_.host->lane();
  if (preview_) {
    preview_->keep(outcomes, host);
  }
  for (size_t index = 0; index < files_.size(); ++index) {
    const GraphOutput& output = plan_.graph.outputs[index];
    const auto span = [&] {
      const bool written = plan_.homes[output.symbol.value].place == Home::Place::file;
      return Span{.name = output.name,
                  .kind = "write",
                  .bytes = written ? 0 : plan_.bytes(output.symbol.value)};
    };
    if (files_[index]) {
      Trace::time(settings.trace, host, span,
                  [&] { files_[index]->complete(outcomes[index], host); });
    } else {
      tables[index] = std::move(outcomes[index].table);
    }
  }
  publish(sources);
  return tables;
}

Paths Job::start_drafts() {
  Paths folders;
  for (const auto& file : files_) {
    folders.push_back(file ? file->draft().folder() : "");
  }
  return folders;
}

void Job::publish(const SourceFiles& sources) {
  std::erase(files_, nullptr);
  std::vector<Draft*> drafts;
  for (const auto& file : files_) {
    drafts.push_back(&file->draft());
    file->check_destinations(sources);
    std::ranges::copy(file->destinations(), std::back_inserter(written_));
  }
  Draft::publish(drafts);
}

}  // namespace voxloom::host
