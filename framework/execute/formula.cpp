// Each column of numbers is an image of one row.
#include "execute/formula.hpp"

#include "execute/expression.hpp"

namespace voxloom::host {

void evaluate_formula(const BoundStep& step, const Table& table, double* values, Lane& lane) {
  if (!step.formula || !lane.device().native()) {
    fail(Kind::plugin, "it asked for a formula, which needs such a parameter and a native device");
  }
  const auto rows = static_cast<int64_t>(table.row_count());
  vx_image_info info = vx::blank_info(VX_FLOAT64);
  info.shape[VX_X] = std::max<int64_t>(rows, 1);
  const auto view_of = [&](const double* numbers) {
    return View{borrowed_buffer(numbers, vx::byte_count(info), nullptr), 0, VX_FLOAT64,
                vx::whole(info)};
  };
  Symbols symbols;
  for (ValueId index = 0; index < std::ssize(table.columns()); ++index) {
    if (std::holds_alternative<Table::Numbers>(table.columns()[index].values)) {
      symbols[table.columns()[index].name] = {index, VX_VALUE_IMAGE, info};
    }
  }
  BoundProgram bound{with_cast(step.formula(symbols), VX_FLOAT64), vx::whole(info)};
  for (const Operand& operand : bound.program.operands) {
    BoundProgram::Datum& datum = bound.data.emplace_back();
    if (operand.form == Operand::Form::image) {
      datum.view = view_of(std::get<Table::Numbers>(table.columns()[operand.value].values).data());
    }
  }
  if (rows > 0) {
    compute_expression(bound, view_of(values), lane);
  }
}

}  // namespace voxloom::host
