#include "execute/values.hpp"

#include "execute/expression.hpp"
#include "plan/regions.hpp"

namespace voxloom::host {
namespace {

bool lies_on(const Store& store, const Device& device) {
  return store.whole() != nullptr && store.whole()->usable_by(device);
}

/// The parts of `region` that each lie in one repeat of the image.
std::vector<vx_region> periods_of(const vx_region& region, const vx_image_info& info) {
  std::vector<vx_region> parts = {region};
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    const int64_t inside = vx::border_index(region.start[axis], info.shape[axis], VX_BORDER_WRAP);
    const int64_t before_end = info.shape[axis] - inside;
    for (size_t index = parts.size(); before_end < region.extent[axis] && index-- > 0;) {
      vx_region rest = parts[index];
      rest.start[axis] += before_end;
      rest.extent[axis] -= before_end;
      parts[index].extent[axis] = before_end;
      parts.push_back(rest);
    }
  }
  return parts;
}

}  // namespace

void Values::time_move(ValueId value, const char* kind, const vx_region& region, Lane& lane,
                       const std::function<void()>& work) {
  const auto span = [&] {
    const int64_t bytes = vx::element_count(region) * vx::type_bytes(plan_.info(value).type);
    return Span{.name = plan_.graph.values[value].name, .kind = kind, .bytes = bytes};
  };
  Trace::time(settings_.trace, lane, span, work);
}

void Values::time_work(const Stage& stage, const Tile& tile, const std::function<void()>& work) {
  if (settings_.stop.stop_requested()) {
    fail(Kind::cancelled, "cancelled");
  }
  const auto span = [&] {
    std::map<std::pair<const Buffer*, int64_t>, int64_t> touched;
    const auto add = [&](const View& view) {
      touched[{view.buffer.get(), view.offset}] = view.buffer ? view.bytes() : 0;
    };
    for (const auto* programs : {&tile.loads, &tile.stores}) {
      for (const BoundProgram& program : *programs) {
        std::ranges::for_each(program.data, add, &BoundProgram::Datum::view);
      }
    }
    std::ranges::for_each(tile.targets, add);
    Span result{.name = joined(stage.parts, " + "), .kind = "compute"};
    for (const auto& [view, bytes] : touched) {
      result.bytes += bytes;
    }
    return result;
  };
  Trace::time(settings_.trace, tile.lane, span, work);
  if (tile.guards) {
    tile.guards->check(stage.step ? stage.step->operation().name : "an expression");
  }
}

void Values::bring(ValueId value, Device& device) {
  auto& stores = values_[value].stores;
  if (std::ranges::none_of(stores, [&](const auto& store) { return lies_on(*store, device); })) {
    stores.push_back(memory_store(fetch(value, plan_.parts[value], device.lane())));
  }
}

View Values::fetch(ValueId value, const vx_region& region, Lane& lane) {
  const vx_image_info& info = plan_.info(value);
  View view;
  if (!lies_within(region, vx::whole(info))) {
    view = allocate_view(lane, info.type, region);
    for (const vx_region& part : periods_of(region, info)) {
      vx_region inside = part;
      for (int axis = VX_X; axis <= VX_Z; ++axis) {
        inside.start[axis] = vx::border_index(part.start[axis], info.shape[axis], VX_BORDER_WRAP);
      }
      View repeat = fetch(value, inside, lane);
      repeat.region = part;
      copy_part(repeat, view, part, lane);
    }
    return view;
  }
  if (plan_.homes[value].place == Home::Place::transient) {
    return make_images(plan_.producer(value), region, "", lane).front();
  }
  const auto& stores = values_[value].stores;
  for (const StorePointer& store : stores) {
    if (lies_on(*store, lane.device())) {
      return store->read(region, lane);
    }
  }
  const char* kind = stores.front()->whole() == nullptr ? "read" : "transfer";
  time_move(value, kind, region, lane, [&] { view = stores.front()->read(region, lane); });
  return view;
}

vx_scalar Values::number_at(ValueId value, const vx_region& region) const {
  const auto& shape = plan_.info(value).shape;
  const auto index = [&](int axis) { return shape[axis] == 1 ? 0 : region.start[axis]; };
  const auto& numbers = values_[value].numbers;
  return numbers.at(numbers.size() == 1 ? 0 : index(VX_T) * shape[VX_C] + index(VX_C));
}

BoundProgram Values::bind(const Program& program, const vx_region& region, Fetched& fetched,
                          Lane& lane) {
  BoundProgram bound{program, region};
  for (const Operand& operand : program.operands) {
    BoundProgram::Datum& datum = bound.data.emplace_back();
    if (operand.form == Operand::Form::scalar) {
      datum.number = number_at(operand.value, region);
    } else if (operand.form == Operand::Form::image) {
      const vx_region part = operand_region(plan_, program, operand, region);
      auto found = std::ranges::find_if(fetched, [&](const auto& known) {
        return known.first == operand.value && vx::same_region(known.second.region, part);
      });
      if (found == fetched.end()) {
        found = fetched.emplace(found, operand.value, fetch(operand.value, part, lane));
      }
      datum.view = found->second;
    }
  }
  return bound;
}

View Values::target_for(ValueId value, const vx_region& region, Lane& lane) {
  const auto& stores = values_[value].stores;
  if (!stores.empty() && lies_on(*stores.front(), lane.device())) {
    if (const auto window = stores.front()->whole()->window(region)) {
      return *window;
    }
  }
  return allocate_view(lane, plan_.info(value).type, region);
}

Tile Values::prepare(const Stage& stage, const vx_region& region, Needs needs, Lane& lane) {
  Tile tile{lane, region, settings_.stop, progress_};
  if (plan_.guards_memory) {
    tile.guards = std::make_unique<Guards>(lane);
  }
  Fetched fetched;
  for (size_t index = 0; index < stage.loads.size(); ++index) {
    const Program& load = stage.loads[index];
    const uint32_t kind =
        stage.step ? stage.step->operation().inputs[index].kind : uint32_t{VX_VALUE_IMAGE};
    tile.tables.push_back(kind == VX_VALUE_TABLE ? &values_[load.operands[0].value].table
                                                 : nullptr);
    BoundProgram& bound = tile.loads.emplace_back();
    if (kind == VX_VALUE_SCALAR) {
      bound.data = {{.number = number_at(load.operands[0].value, region)}};
    } else if (kind == VX_VALUE_IMAGE && needs != Needs::nothing) {
      bound = bind(load, load_region(stage, index, region), fetched, lane);
    }
  }
  if (needs == Needs::inputs_and_targets) {
    for (const Program& store : stage.stores) {
      tile.stores.push_back(bind(store, region, fetched, lane));
    }
    for (const ValueId output : stage.outputs) {
      tile.targets.push_back(tile.guards ? tile.guards->output(plan_.info(output).type, region)
                                         : target_for(output, region, lane));
    }
  }
  return tile;
}

std::vector<View> Values::make_images(const Stage& stage, const vx_region& region,
                                      const std::string& state, Lane& lane) {
  const Tile tile = prepare(stage, region, Needs::inputs_and_targets, lane);
  time_work(stage, tile, [&] {
    if (stage.step) {
      call_run(*stage.step, tile, state);
    } else {
      compute_expression(tile.loads[0], tile.targets[0], lane);
    }
  });
  return tile.targets;
}

void Values::compute(const Stage& stage, const vx_region& region, const std::string& state,
                     Lane& lane) {
  const std::vector<View> images = make_images(stage, region, state, lane);
  for (size_t index = 0; index < images.size(); ++index) {
    Store& home = *values_[stage.outputs[index]].stores.front();
    if (lies_on(home, lane.device())) {
      home.write(images[index], lane);
    } else {
      time_move(stage.outputs[index], home.whole() == nullptr ? "write" : "transfer", region, lane,
                [&] { home.write(images[index], lane); });
    }
  }
}

std::string Values::partial(const Stage& stage, const vx_region& region, Lane& lane) {
  const Tile tile = prepare(stage, region, Needs::inputs, lane);
  std::string state;
  time_work(stage, tile, [&] { state = call_partial(*stage.step, tile); });
  return state;
}

std::vector<Summary> Values::summarise(const Stage& stage, const vx_region& volume,
                                       const std::string& state, Lane& lane) {
  const bool from_state = stage.tiling() == VX_TILING_MERGE;
  const Tile tile = prepare(stage, volume, from_state ? Needs::nothing : Needs::inputs, lane);
  std::vector<Summary> summaries;
  time_work(stage, tile, [&] { summaries = call_run(*stage.step, tile, state); });
  return summaries;
}

}  // namespace voxloom::host
