#include <bit>

#include <voxloom/sdk/passes.hpp>

#include "components.hpp"
#include "label_join.kernel.h"
#include "label_number.kernel.h"
#include "label_pack.kernel.h"
#include "label_resolve.kernel.h"
#include "label_scan.kernel.h"
#include "label_start.kernel.h"
#include "label_write.kernel.h"

namespace segmentation {
namespace {

class KernelComponents : public Components {
 public:
  KernelComponents(const vx::Call& call, int reach) : call_(call) {
    call.launch(label_pack_kernel, vx::line_grid(word_count_),
                {{"Pixel", vx::type(call.input().type)},
                 {"word_count", word_count_},
                 {"row_words", row_words_},
                 {"width", extent_[VX_X]},
                 {"source", vx::input()},
                 {"bits", bits_}});
    call.launch(label_start_kernel, vx::line_grid(word_count_), forest());
    repeat(label_join_kernel, {{"height", extent_[VX_Y]}, {"reach", reach}});
    number_roots();
    repeat(label_resolve_kernel, {});
  }

  std::vector<uint32_t> counts_before_rows() override { return row_counts_.download(); }

  std::vector<uint32_t> labels_in(const Box& box) override {
    const auto labels = call_.scratch<uint32_t>(box.voxels());
    write_box(box, labels, nullptr);
    return labels.download();
  }

  void write(const std::vector<uint32_t>& renamed) override {
    const Box all = {{}, {extent_[VX_X], extent_[VX_Y], extent_[VX_Z]}};
    if (renamed.empty()) {
      write_box(all, vx::output(), nullptr);
    } else {
      const auto table = call_.upload(renamed);
      write_box(all, vx::output(), &table);
    }
  }

 private:
  [[nodiscard]] vx::Bindings forest() const {
    return {{"word_count", word_count_},
            {"row_words", row_words_},
            {"rank_bits", rank_bits_},
            {"bits", bits_},
            {"parents", parents_}};
  }

  /// Until no thread has run out of steps.
  void repeat(const vx_kernel& kernel, const vx::Bindings& bindings) const {
    const auto unfinished = call_.scratch<uint32_t>(1);
    do {
      call_.progress(0);
      unfinished.fill(0);
      call_.launch(kernel, vx::line_grid(word_count_),
                   forest() + bindings + vx::Bindings{{"unfinished", unfinished}});
    } while (unfinished.download()[0] != 0);
  }

  void number_roots() const {
    constexpr int64_t words = 4;
    const int64_t group_size = std::min(256U, call_.device().largest_group);
    const int64_t groups = vx::divide_up(word_count_, words * group_size);
    const auto totals = call_.scratch<uint32_t>(groups);
    const vx::Bindings scan = {{"GROUP_SIZE", group_size}, {"totals", totals}};
    const auto visit = [&](int assigns) {
      call_.launch(
          label_number_kernel, vx::group_grid(groups, group_size),
          forest() + scan +
              vx::Bindings{{"WORDS", words}, {"assigns", assigns}, {"row_counts", row_counts_}});
    };
    visit(0);
    call_.launch(label_scan_kernel, vx::group_grid(1, group_size),
                 scan + vx::Bindings{{"total_count", groups}});
    visit(1);
  }

  void write_box(const Box& box, const vx::Bound& target,
                 const vx::Scratch<uint32_t>* renamed) const {
    constexpr int64_t lines = 4;
    const int64_t rows = box.extent[VX_Y] * box.extent[VX_Z];
    const vx::Bindings place = {{"LINES", lines},
                                {"height", extent_[VX_Y]},
                                {"start_x", box.start[VX_X]},
                                {"start_y", box.start[VX_Y]},
                                {"start_z", box.start[VX_Z]},
                                {"box_width", box.extent[VX_X]},
                                {"box_height", box.extent[VX_Y]},
                                {"box_rows", rows},
                                {"renames", renamed != nullptr ? 1 : 0},
                                {"renamed", renamed != nullptr ? *renamed : row_counts_},
                                {"target", target}};
    call_.launch(label_write_kernel,
                 vx::line_grid(vx::divide_up(box.extent[VX_X], 4) * vx::divide_up(rows, lines)),
                 forest() + place);
  }

  const vx::Call& call_;
  const int64_t* extent_ = call_.region().extent;
  int64_t row_words_ = vx::divide_up(extent_[VX_X], 32);
  int64_t word_count_ = row_words_ * extent_[VX_Y] * extent_[VX_Z];
  /// A word has at most 16 pieces, and fewer in a narrow tile.
  int rank_bits_ =
      static_cast<int>(std::bit_width(std::min<uint64_t>((extent_[VX_X] - 1) / 2, 15)));
  vx::Scratch<uint32_t> bits_ = call_.scratch<uint32_t>(word_count_);
  vx::Scratch<uint32_t> parents_ = call_.scratch<uint32_t>(word_count_ << rank_bits_);
  vx::Scratch<uint32_t> row_counts_ = call_.scratch<uint32_t>(extent_[VX_Y] * extent_[VX_Z] + 1);
};

}  // namespace

std::unique_ptr<Components> components_with_kernels(const vx::Call& call, int reach) {
  return std::make_unique<KernelComponents>(call, reach);
}

}  // namespace segmentation
