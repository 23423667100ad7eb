#include "cluster/round_work.hpp"

#include "io/output_file.hpp"
#include "plan/regions.hpp"
#include "plan/spread.hpp"

namespace voxloom::host {
namespace {

using Topic = ItemFolder::Topic;
using Work = Round::Work;

enum class Holds { nothing, number, table };

std::string packed(const std::vector<Summary>& summaries) {
  Packer packer;
  for (const Summary& summary : summaries) {
    if (summary.number) {
      packer.plain(Holds::number).plain(*summary.number);
    } else if (summary.table) {
      packer.plain(Holds::table).table(*summary.table);
    } else {
      packer.plain(Holds::nothing);
    }
  }
  return packer.take();
}

std::vector<Summary> unpack_summaries(const std::string& bytes) {
  std::vector<Summary> summaries;
  for (Unpacker unpacker(bytes); !unpacker.done();) {
    Summary& summary = summaries.emplace_back();
    if (const auto holds = unpacker.plain<Holds>(); holds == Holds::number) {
      summary.number = unpacker.plain<vx_scalar>();
    } else if (holds == Holds::table) {
      summary.table = unpacker.table();
    }
  }
  return summaries;
}

}  // namespace

RoundWork::RoundWork(std::shared_ptr<const Order> order, const RoundId& id, Runtime& runtime,
                     const DevicePointer& device, const std::stop_token& stop)
    : order_(std::move(order)),
      id_(id),
      runtime_(runtime),
      segment_(*order_, id, runtime, device),
      values_(segment_.plan, {.stop = stop}) {
  const Plan& plan = segment_.plan;
  device->trim();
  plan.host->trim();
  if (id.round == 0 || round().stage == nullptr || round().work == Work::merge) {
    return;
  }
  const Stage& stage = *round().stage;
  const bool reads_pixels = round().work != Work::summarise || !needs_state(stage);
  for (const ValueId value : stored_reads(plan, stage)) {
    if (reads_pixels || !plan.is_image(value)) {
      open(value);
    }
  }
  for (const ValueId value :
       round().work == Work::compute ? stage.outputs : std::vector<ValueId>()) {
    values_[value].stores = {
        writing_store(segment_.images.at(value), plan.info(value).type, plan.host)};
  }
}

void RoundWork::open(ValueId value) {
  const Plan& plan = segment_.plan;
  const std::lock_guard lock(mutex_);
  if (opened_.contains(value)) {
    return;
  }
  if (!plan.is_image(value)) {
    const Stage& stage = plan.producer(value);
    load_summaries(stage);
    opened_.insert(stage.outputs.begin(), stage.outputs.end());
    return;
  }
  const ReaderPointer reader =
      plan.is_input(value)
          ? segment_.readers[value]
          : open_image(segment_.images.at(value).path(), runtime_.registry(), runtime_.services());
  values_[value].stores = {store_of(reader, plan.host)};
  opened_.insert(value);
}

void RoundWork::load_summaries(const Stage& stage) {
  const auto made = std::ranges::find_if(segment_.rounds, [&](const Round& other) {
    return other.stage == &stage && other.work == Work::summarise;
  });
  const RoundId made_in = {id_.item, id_.segment, made - segment_.rounds.begin() + 1};
  keep_summaries(values_, stage, [&](int64_t volume) {
    return unpack_summaries(segment_.folder.get(Topic::summary, made_in, volume));
  });
}

std::string RoundWork::merged(int64_t volume, int64_t group) const {
  const int64_t states = round().pieces;
  StateMerger merger(*round().stage->step);
  const int64_t end = std::min(states, (group + 1) * states_per_merge);
  for (int64_t state = group * states_per_merge; state < end; ++state) {
    merger.add(segment_.folder.get(Topic::state, round_before(), volume * states + state));
  }
  return merger.merged(states <= states_per_merge);
}

std::shared_ptr<const std::string> RoundWork::final_state(int64_t volume) {
  const std::lock_guard lock(mutex_);
  if (!state_.second || state_.first != volume) {
    std::string state =
        round().pieces > 0 ? segment_.folder.get(Topic::state, round_before(), volume) : "";
    state_ = {volume, std::make_shared<const std::string>(std::move(state))};
  }
  return state_.second;
}

void RoundWork::run_on_device(int64_t index, Lane& lane) {
  const Stage& stage = *round().stage;
  if (round().work == Work::summarise) {
    const std::string state = needs_state(stage) ? merged(index, 0) : "";
    segment_.folder.put(Topic::summary, id_, index,
                        packed(values_.summarise(stage, volume_at(stage, index), state, lane)));
    return;
  }
  const int64_t volume = index / stage.tile_count;
  const vx_region tile = tile_at(volume_at(stage, volume), stage.tile, index % stage.tile_count);
  if (round().work == Work::partial) {
    segment_.folder.put(Topic::state, id_, index, values_.partial(stage, tile, lane));
  } else {
    values_.compute(stage, tile, *final_state(volume), lane);
  }
}

std::string RoundWork::deliver(size_t output) {
  if (segment_.written_in_place.contains(output)) {
    return "";
  }
  const Symbol& symbol = segment_.plan.graph.outputs.at(output).symbol;
  open(symbol.value);
  const Outcome outcome = outcome_of(symbol, values_[symbol.value]);
  if (!segment_.schedule.is_last) {
    segment_.folder.put(Topic::decision, {id_.item, id_.segment}, 0,
                        Packer().table(outcome.table).take());
    return "";
  }
  if (order_->targets[output].gathers) {
    return Packer().table(outcome.table).take();
  }
  OutputFile file(segment_.paths[output], symbol, runtime_.registry(), runtime_.services(),
                  order_->owner());
  file.complete(outcome, segment_.plan.host->lane());
  file.draft().move_into(segment_.drafts[output]);
  return "";
}

std::string RoundWork::run(int64_t index, MemoryGate& gate) {
  if (id_.round == 0) {
    return packed(segment_.schedule);
  }
  const Round& own = round();
  switch (own.work) {
    case Work::merge: {
      const int64_t groups = vx::divide_up(own.pieces, states_per_merge);
      segment_.folder.put(Topic::state, id_, index, merged(index / groups, index % groups));
      return "";
    }
    case Work::finish: {
      const int64_t first = own.pieces * index / own.tasks;
      const int64_t end = own.pieces * (index + 1) / own.tasks;
      segment_.images.at(own.value).finish(own.pass, first, end - first);
      return "";
    }
    case Work::discard:
      remove_share(segment_.images.at(own.value).path(), index, own.tasks);
      return "";
    case Work::deliver: return deliver(index);
    default: break;
  }
  const Stage& stage = *own.stage;
  const MemoryGate::Pass pass(
      gate, static_cast<double>(stage.tile_bytes) / static_cast<double>(segment_.own_memory));
  // With a lane of its own, one task's transfers overlap another's kernels.
  Lane& lane = stage.device->lane(1 + pass.seat());
  lane.limit_idle_buffers(stage.tile_bytes);
  run_on_device(index, lane);
  lane.finish();
  return "";
}

}  // namespace voxloom::host
