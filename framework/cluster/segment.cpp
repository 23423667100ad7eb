#include "cluster/segment.hpp"

#include "image/info.hpp"
#include "plan/spread.hpp"

namespace voxloom::host {
namespace {

using Topic = ItemFolder::Topic;

/// With the table that decides a shape as its one output, unless this is the last segment.
Graph graph_of(Segment& segment, const Order& order, const RoundId& id, Runtime& runtime) {
  const Item& item = order.items.at(id.item);
  std::vector<vx_image_info> infos;
  for (const std::filesystem::path& path : item.inputs) {
    segment.readers.push_back(open_image(path, runtime.registry(), runtime.services()));
    infos.push_back(segment.readers.back()->info());
  }
  std::vector<Table> decisions;
  decisions.reserve(id.segment);
  for (int64_t earlier = 0; earlier < id.segment; ++earlier) {
    decisions.push_back(Unpacker(segment.folder.get(Topic::decision, {id.item, earlier})).table());
  }
  const PipelineFile file = with_item(order.file, item);
  Graph graph = build_graph(file, resolve_pipeline(file, runtime.registry()), infos,
                            runtime.registry(), runtime.services(), decisions);
  if (const auto value = graph.undecided) {
    const GraphValue& table = graph.values[*value];
    graph.outputs = {{table.name, {*value, VX_VALUE_TABLE, table.info}}};
  }
  return graph;
}

void place_outputs(Segment& segment, Runtime& runtime) {
  const Plan& plan = segment.plan;
  for (size_t index = 0; index < plan.graph.outputs.size(); ++index) {
    const Symbol& symbol = plan.graph.outputs[index].symbol;
    if (!plan.is_image(symbol.value) || plan.is_input(symbol.value)) {
      continue;
    }
    const FileName name(segment.paths[index]);
    const auto image =
        SharedImage::named(name.with_path(segment.drafts[index] / name.path().filename()),
                           symbol.info, runtime.registry(), runtime.services());
    if (image && segment.images.emplace(symbol.value, *image).second) {
      segment.written_in_place.insert(index);
    }
  }
}

void place_images(Segment& segment, int64_t number, Runtime& runtime) {
  Plan& plan = segment.plan;
  place_outputs(segment, runtime);
  plan.blocks.assign(plan.graph.values.size(), {1, 1, 1, 1, 1});
  for (ValueId value = 0; plan.is_input(value); ++value) {
    plan.blocks[value] = segment.readers[value]->header().block;
  }
  for (const Stage& stage : plan.stages) {
    for (const ValueId value : stage.makes_images() ? stage.outputs : std::vector<ValueId>()) {
      if (!segment.images.contains(value)) {
        const auto stem = segment.folder.path() / fmt::format("image-{}-{}", number, value);
        segment.images.emplace(value, SharedImage::scratch(stem, plan.info(value),
                                                           runtime.registry(), runtime.services()));
      }
      plan.blocks[value] = segment.images.at(value).block();
    }
  }
}

/// A line for each stage, to be shown when two workers differ.
std::string fingerprint_of(const Plan& plan) {
  std::string text;
  for (const Stage& stage : plan.stages) {
    const Device& device = *stage.device;
    text += fmt::format("{} of {} in tiles of {} on {} ({}, {})\n", joined(stage.parts, " + "),
                        shape_text(plan.info(stage.outputs[0])), fmt::join(stage.tile, "x"),
                        device.info().name, device.abi().name, device.info().driver);
  }
  return text;
}

void require_same_plan(const std::string& own, const std::string& agreed) {
  if (own == agreed) {
    return;
  }
  const size_t differs = std::ranges::mismatch(own, agreed).in1 - own.begin();
  const size_t start = own.substr(0, differs).rfind('\n') + 1;
  const auto line = [&](const std::string& text) {
    return text.substr(start, text.find('\n', start) - start);
  };
  fail(Kind::device,
       "the tiles of one image need workers with identical devices, settings and plugins, but one "
       "computes\n  {}\nand another\n  {}",
       line(agreed), line(own));
}

}  // namespace

Segment::Segment(const Order& order, const RoundId& id, Runtime& runtime,
                 const DevicePointer& device)
    : folder(order.folder, id.item) {
  drafts = Unpacker(folder.get(Topic::drafts, {id.item})).texts<std::filesystem::path>();
  for (const Target& target : order.targets) {
    paths.push_back(target.pattern.filled(order.items.at(id.item).values));
  }
  plan = outline_plan(graph_of(*this, order, id, runtime), runtime.request_for({device}),
                      runtime.devices());
  place_images(*this, id.segment, runtime);
  std::optional<Schedule> agreed;
  if (id.round > 0) {
    agreed = unpack_schedule(folder.get(Topic::schedule, {id.item, id.segment}));
  }
  // A tile's pixels pass through the host on their way from and to the files.
  own_memory = std::min(device->budget(), plan.host->budget());
  const int64_t least = order.memory > 0 ? std::min(order.memory, own_memory) : own_memory;
  schedule.memory = agreed ? agreed->memory : least;
  spread_plan(plan, {schedule.memory, order.least_tiles});
  schedule.fingerprint = fingerprint_of(plan);
  if (agreed) {
    require_same_plan(schedule.fingerprint, agreed->fingerprint);
  }
  schedule.is_last = !plan.graph.undecided;
  rounds = rounds_of(*this, order.least_tiles);
  for (const Round& round : rounds) {
    schedule.rounds.push_back({round.name, round.tasks});
  }
}

}  // namespace voxloom::host
