#include "execute/native_rows.hpp"

namespace voxloom::host {
namespace {

template <class Body>
vx_status status_from(const Body& body) noexcept {
  try {
    body();
    return VX_OK;
  } catch (...) {
    return status_of(current_error().kind());
  }
}

}  // namespace

NativeRows::NativeRows(const BoundProgram& bound, std::optional<View> target, vx_type type,
                       Lane& lane)
    : target_(std::move(target)),
      type_(type),
      region_(bound.region),
      lane_(lane),
      evaluation_(target_ ? taking(bound, type) : giving(bound, type), lane.device()) {
  abi_.size = sizeof(abi_);
  abi_.self = this;
  if (bound.program.is_plain() && bound.program.type() == type) {
    const bool passes_result = bound.program.operands[0].form == Operand::Form::result;
    if (target_.has_value() == passes_result) {
      abi_.data = target_ ? target_->data() : bound.data[0].view.data();
    }
  }
  abi_.read = [](void* self, int64_t first, int64_t count, void* values) -> vx_status {
    const auto& rows = *static_cast<NativeRows*>(self);
    return rows.target_
               ? VX_ERROR_INTERNAL
               : status_from([&] { rows.evaluation_.compute(first, count, nullptr, values); });
  };
  abi_.write = [](void* self, int64_t first, int64_t count, const void* values) -> vx_status {
    const auto& rows = *static_cast<NativeRows*>(self);
    return !rows.target_ ? VX_ERROR_INTERNAL : status_from([&] {
      const View& view = *rows.target_;
      rows.evaluation_.compute(first, count, values,
                               view.data() + first * vx::type_bytes(view.type));
    });
  };
}

void* NativeRows::whole() {
  if (abi_.data != nullptr) {
    return abi_.data;
  }
  if (!between_) {
    between_ = allocate_view(lane_, type_, region_);
    if (!target_) {
      evaluation_.compute_all(nullptr, between_->data());
    }
  }
  return between_->data();
}

void NativeRows::flush() {
  if (target_ && between_) {
    evaluation_.compute_all(between_->data(), target_->data());
  }
}

}  // namespace voxloom::host
