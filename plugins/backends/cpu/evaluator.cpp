#include "evaluator.hpp"

#include <cstring>
#include <vector>

#include <voxloom/sdk/error.hpp>
#include <voxloom/sdk/image.hpp>

#include "chain.hpp"
#include "primitives.hpp"

namespace {

constexpr int64_t block_length = 512;
constexpr int64_t cache_line = 64;

/// The extra line keeps blocks of narrow types from sharing cache sets.
struct alignas(cache_line) Block {
  std::byte bytes[block_length * 8 + cache_line];
};

/// Where an instruction's values lie.
struct Place {
  enum class Kind { stream, constant, spare, result };

  Kind kind = Kind::result;
  size_t index = 0;
  int64_t pixel_bytes = 0;
};

struct Step {
  cpu::Primitive primitive;
  /// Indices of instructions.
  std::array<uint32_t, 3> operands;
  uint32_t result;
  /// If there are several, they run from the instruction `first`, in the primitive's place.
  std::vector<cpu::Link> links{};
  uint32_t first = 0;
};

int operand_count(uint32_t opcode) {
  if (opcode == VX_OP_LOAD || opcode == VX_OP_CONSTANT) {
    return 0;
  }
  return opcode == VX_OP_SELECT ? 3 : opcode == VX_OP_CAST || opcode >= VX_OP_NEGATE ? 1 : 2;
}

}  // namespace

struct vx_expression {
 public:
  explicit vx_expression(const vx_instruction* const* list) {
    std::vector<vx_instruction> instructions;
    for (const vx_instruction* instruction : vx::entries(list)) {
      instructions.push_back(vx::widened(instruction));
    }
    if (const vx_instruction& last = instructions.back(); operand_count(last.opcode) == 0) {
      const auto index = static_cast<uint32_t>(instructions.size() - 1);
      instructions.push_back({last.size, VX_OP_CAST, last.type, 0, {index}, {}});
    }
    std::vector<size_t> last_use(instructions.size());
    for (size_t index = 0; index < instructions.size(); ++index) {
      for (int operand = 0; operand < operand_count(instructions[index].opcode); ++operand) {
        last_use.at(instructions[index].operands[operand]) = index;
      }
    }
    for (size_t index = 0; index < instructions.size(); ++index) {
      add(instructions, last_use);
    }
    join_chains(instructions, last_use);
  }

  void evaluate(const void* const* streams, void* result, int64_t count) const {
    thread_local std::vector<Block> spare;
    thread_local std::vector<std::byte*> addresses;
    spare.resize(std::max(spare.size(), spare_count_));
    addresses.resize(std::max(addresses.size(), places_.size()));
    std::byte** const at = addresses.data();
    for (size_t index = 0; index < places_.size(); ++index) {
      at[index] = start_of(places_[index], streams, spare.data(), result);
    }
    for (int64_t done = 0; done < count; done += block_length) {
      const int64_t length = std::min(block_length, count - done);
      for (size_t index = 0; index < steps_.size(); ++index) {
        if (count > 4 * block_length && steps_.size() > 1) {
          prefetch(at, index);
        }
        const Step& step = steps_[index];
        if (step.links.size() > 1) {
          cpu::run_chain(at[step.first], step.links, at, at[step.result], length);
        } else {
          step.primitive(at[step.operands[0]], at[step.operands[1]], at[step.operands[2]],
                         at[step.result], length);
        }
      }
      for (const uint32_t index : moving_) {
        at[index] += length * places_[index].pixel_bytes;
      }
    }
  }

 private:
  void add(const std::vector<vx_instruction>& instructions, const std::vector<size_t>& last_use) {
    const auto index = static_cast<uint32_t>(places_.size());
    const vx_instruction& instruction = instructions[index];
    Place& place = places_.emplace_back(Place{.pixel_bytes = vx::type_bytes(instruction.type)});
    if (instruction.opcode == VX_OP_CONSTANT) {
      place = {Place::Kind::constant, constants_.size()};
      vx::with_type(instruction.type, [&]<class T>(T) {
        std::fill_n(reinterpret_cast<T*>(constants_.emplace_back().bytes), block_length,
                    vx::value_of<T>(instruction.constant));
      });
      return;
    }
    if (instruction.opcode == VX_OP_LOAD) {
      place = {Place::Kind::stream, instruction.operands[0], place.pixel_bytes};
    } else if (index + 1 < instructions.size()) {
      place = {Place::Kind::spare, take_spare()};
    }
    if (place.kind != Place::Kind::spare) {
      moving_.push_back(index);
    }
    if (instruction.opcode != VX_OP_LOAD) {
      add_step(instruction, instructions[instruction.operands[0]].type, last_use);
    }
  }

  /// Joins each step with the one before, if it alone reads that one's result.
  void join_chains(const std::vector<vx_instruction>& instructions,
                   const std::vector<size_t>& last_use) {
    std::vector<Step> joined;
    for (Step& step : steps_) {
      const vx_instruction& instruction = instructions[step.result];
      if (!joined.empty() && !joined.back().links.empty() &&
          last_use[joined.back().result] == step.result) {
        if (const auto link = cpu::link_for(instruction, joined.back().result, instructions)) {
          joined.back().links.push_back(*link);
          joined.back().result = step.result;
          continue;
        }
      }
      step.first = step.operands[0];
      if (const auto link = cpu::link_for(instruction, step.first, instructions)) {
        step.links = {*link};
      }
      joined.push_back(std::move(step));
    }
    steps_ = std::move(joined);
  }

  size_t take_spare() {
    if (free_spares_.empty()) {
      return spare_count_++;
    }
    const size_t spare = free_spares_.back();
    free_spares_.pop_back();
    return spare;
  }

  void add_step(const vx_instruction& instruction, vx_type operand_type,
                const std::vector<size_t>& last_use) {
    const auto index = static_cast<uint32_t>(places_.size() - 1);
    Step& step =
        steps_.emplace_back(Step{cpu::find_primitive(instruction, operand_type), {}, index});
    if (step.primitive == nullptr) {
      throw vx::Error(VX_ERROR_UNSUPPORTED, vx::text("no instruction ", instruction.opcode, " for ",
                                                     vx::type_name(instruction.type)));
    }
    for (int slot = 0; slot < operand_count(instruction.opcode); ++slot) {
      const uint32_t operand = step.operands[slot] = instruction.operands[slot];
      const Place& place = places_[operand];
      if (place.kind == Place::Kind::spare && last_use[operand] == index &&
          std::ranges::count(free_spares_, place.index) == 0) {
        free_spares_.push_back(place.index);
      }
    }
  }

  std::byte* start_of(const Place& place, const void* const* streams, Block* spare,
                      void* result) const {
    switch (place.kind) {
      case Place::Kind::stream:
        return static_cast<std::byte*>(const_cast<void*>(streams[place.index]));
      case Place::Kind::constant: return const_cast<std::byte*>(constants_[place.index].bytes);
      case Place::Kind::spare: return spare[place.index].bytes;
      default: return static_cast<std::byte*>(result);
    }
  }

  /// Only the first step would wait for memory, and the rest leave it idle. So each step asks for
  /// its share of a later block.
  void prefetch(std::byte* const* at, size_t step) const {
    for (const uint32_t index : moving_) {
      const int64_t bytes = block_length * places_[index].pixel_bytes;
      const int64_t stride = cache_line * std::ssize(steps_);
      for (int64_t offset = cache_line * static_cast<int64_t>(step); offset < bytes;
           offset += stride) {
        __builtin_prefetch(at[index] + 2 * bytes + offset);
      }
    }
  }

  /// One for each instruction.
  std::vector<Place> places_;
  /// The instructions whose place moves on with each block.
  std::vector<uint32_t> moving_;
  std::vector<Step> steps_;
  std::vector<Block> constants_;
  size_t spare_count_ = 0;
  std::vector<size_t> free_spares_;
};

namespace cpu {

const vx_evaluator evaluator = {
    sizeof(vx_evaluator),
    [](vx_device*, const vx_instruction* const* instructions, vx_expression** expression,
       const vx_sink* sink) {
      return vx::guard(sink, [&] { *expression = new vx_expression(instructions); });
    },
    [](const vx_expression* expression, const void* const* streams, void* result,
       int64_t count) -> vx_status {
      try {
        expression->evaluate(streams, result, count);
        return VX_OK;
      } catch (const std::bad_alloc&) {
        return VX_ERROR_OUT_OF_MEMORY;
      }
    },
    [](vx_expression* expression) { delete expression; }};

}  // namespace cpu
