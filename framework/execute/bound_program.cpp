#include "execute/bound_program.hpp"

namespace voxloom::host {

BoundProgram reading(const View& view) {
  return {plain_program({Operand::Form::image, view.type}), view.region, {{view}}};
}

BoundProgram storing(vx_type type, const vx_region& region) {
  return {plain_program({Operand::Form::result, type}), region, {{}}};
}

BoundProgram giving(BoundProgram load, vx_type type) {
  load.program = with_cast(load.program, type);
  return load;
}

BoundProgram taking(BoundProgram store, vx_type type) {
  ProgramBuilder builder;
  store.program = builder.finish(builder.inline_program(store.program, [&](const Operand& operand) {
    return operand.form == Operand::Form::result
               ? builder.cast(builder.load({Operand::Form::result, type}), operand.type)
               : builder.load(operand);
  }));
  return store;
}

}  // namespace voxloom::host
