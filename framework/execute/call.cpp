// The host's side of vx_call.
#include "execute/formula.hpp"
#include "execute/workspace.hpp"
#include "image/table_data.hpp"

namespace voxloom::host {
namespace {

/// A string's characters are aligned to 8 bytes, as states must be, on the heap and within it.
vx_bytes aligned_bytes(const std::string& state) { return bytes_of(state); }

class Call {
 public:
  Call(const BoundStep& step, const Tile& tile, const std::string& state)
      : step_(step), tile_(tile), workspace_(tile), summaries_(step.outputs().size()) {
    for (size_t index = 0; index < tile.loads.size(); ++index) {
      const BoundProgram& load = tile.loads[index];
      regions_.push_back(load.region);
      scalars_.push_back(load.data.empty() ? vx_scalar{} : load.data[0].number);
      const Table* table = tile.tables[index];
      tables_.push_back(table != nullptr ? table_views_.emplace_back(*table).abi() : nullptr);
    }
    abi_.self = this;
    abi_.step = step.abi();
    abi_.device = &tile.lane.device().info();
    abi_.region = tile.region;
    abi_.input_regions = regions_.data();
    abi_.input_scalars = scalars_.data();
    abi_.input_tables = tables_.data();
    abi_.state = aligned_bytes(state);
    abi_.allocate = entry<&Call::allocate>;
    abi_.release = [](void* self, uint32_t scratch) {
      static_cast<Call*>(self)->workspace_.release(scratch);
    };
    abi_.upload = entry<&Call::upload>;
    abi_.download = entry<&Call::download>;
    abi_.fill = entry<&Call::fill>;
    abi_.launch = entry<&Call::launch>;
    abi_.open_input = entry<&Call::open<false>>;
    abi_.open_output = entry<&Call::open<true>>;
    abi_.set_scalar = entry<&Call::set_scalar>;
    abi_.set_table = entry<&Call::set_table>;
    abi_.evaluate = entry<&Call::evaluate>;
    abi_.progress = [](void* self, double share) -> vx_status {
      const Tile& own = static_cast<Call*>(self)->tile_;
      own.progress.report(share);
      return own.stop.stop_requested() ? VX_ERROR_CANCELLED : VX_OK;
    };
  }

  /// Runs `function(call, sink)`. The host's own cause of a failure wins over the operation's.
  template <class Function>
  void run(const Function& function) {
    step_.call([&](const vx_sink* sink) {
      const vx_status status = function(&abi_, sink);
      if (status == VX_ERROR_CANCELLED) {
        fail(Kind::cancelled, "cancelled");
      }
      if (status != VX_OK && failure_ && failure_->kind() == Kind::usage) {
        throw Error(*failure_);
      }
      if (status != VX_OK && failure_) {
        fail(failure_->kind(), "{}: {}", step_.operation().name, failure_->what());
      }
      return status;
    });
    workspace_.flush();
  }

  std::vector<Summary> take_summaries() { return std::move(summaries_); }

 private:
  template <auto member, class... Arguments>
  static vx_status entry(void* self, Arguments... arguments) noexcept {
    Call& call = *static_cast<Call*>(self);
    try {
      (call.*member)(arguments...);
      return VX_OK;
    } catch (...) {
      call.failure_ = current_error();
      return status_of(call.failure_->kind());
    }
  }

  void allocate(uint64_t bytes, uint32_t* scratch, void** data) {
    *scratch = workspace_.allocate(bytes);
    if (data != nullptr) {
      *data = workspace_.scratch(*scratch)->data;
    }
  }

  void upload(uint32_t scratch, uint64_t offset, const void* data, uint64_t bytes) {
    workspace_.upload(scratch, offset, data, bytes);
  }

  void download(uint32_t scratch, uint64_t offset, void* data, uint64_t bytes) {
    workspace_.download(scratch, offset, data, bytes);
  }

  void fill(uint32_t scratch, uint32_t word) {
    if (const Buffer& buffer = *workspace_.scratch_to_write(scratch); buffer.bytes > 0) {
      tile_.lane.fill(buffer, buffer.bytes, word);
    }
  }

  void launch(const vx_launch* request) { launch_kernel(vx::widened(request), workspace_); }

  template <bool output>
  void open(uint32_t index, vx_type type, const vx_rows** rows) {
    // It is tempting to open rows from workers, and the race would only rarely spoil a result.
    const std::lock_guard lock(opening_);
    *rows = workspace_.rows(output, index, type).abi();
  }

  [[nodiscard]] const vx_host* host() const { return tile_.lane.device().services().abi(); }

  Summary& summary(uint32_t output, uint32_t kind) {
    if (output >= summaries_.size() || step_.operation().outputs[output].kind != kind) {
      fail(Kind::plugin, "it set its output {}, which is no {}", output, value_kind_name(kind));
    }
    return summaries_[output];
  }

  void set_scalar(uint32_t output, vx_scalar value) {
    Summary& result = summary(output, VX_VALUE_SCALAR);
    result.number = vx::converted(value, step_.outputs()[output].type);
  }

  void set_table(uint32_t output, const vx_table* table) {
    summary(output, VX_VALUE_TABLE).table = copy_of(table, host());
  }

  void evaluate(const vx_table* table, double* values) {
    evaluate_formula(step_, copy_of(table, host()), values, tile_.lane);
  }

  const BoundStep& step_;
  const Tile& tile_;
  Workspace workspace_;
  std::mutex opening_;
  std::vector<vx_region> regions_;
  std::vector<vx_scalar> scalars_;
  std::list<TableView> table_views_;
  std::vector<const vx_table*> tables_;
  std::vector<Summary> summaries_;
  std::optional<Error> failure_;
  vx_call abi_ = vx::sized<vx_call>();
};

}  // namespace

std::vector<Summary> call_run(const BoundStep& step, const Tile& tile, const std::string& state) {
  Call call(step, tile, state);
  call.run(step.operation().abi.run);
  return call.take_summaries();
}

std::string call_partial(const BoundStep& step, const Tile& tile) {
  BytesSink state;
  const std::string none;
  Call(step, tile, none).run([&](const vx_call* call, const vx_sink* sink) {
    return step.operation().abi.partial(call, state.abi(), sink);
  });
  return state.take();
}

std::string call_merge(const BoundStep& step, const std::vector<std::string>& states,
                       bool complete) {
  std::vector<vx_bytes> list;
  std::ranges::transform(states, std::back_inserter(list), aligned_bytes);
  BytesSink merged;
  step.call([&](const vx_sink* sink) {
    return step.operation().abi.merge(step.abi(), list.data(), list.size(), complete ? 1 : 0,
                                      merged.abi(), sink);
  });
  return merged.take();
}

}  // namespace voxloom::host
