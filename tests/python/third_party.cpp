// Operations of the kinds that none of ours is.
#include <voxloom/sdk/plugin.hpp>

VX_PLUGIN("third_party", "1", plugin) {
  plugin.add({.name = "split_at",
              .summary = "Splits \"an\" image at a level.",
              .outputs = {{"below", "What is less."}, {"above", "The rest."}},
              .parameters = {{"from", VX_PARAMETER_NUMBER, "The level.", "2.5"}},
              .expansion = "[{id: below, op: expr, code: image < $from},"
                           " {id: above, op: expr, code: image >= $from}]"});
  plugin.add({.name = "width_of",
              .summary = "Counts the columns.",
              .outputs = {{"width", "", VX_VALUE_SCALAR}},
              .flags = VX_OPERATION_NATIVE,
              .infer = [](const vx::Step&, vx::Outputs outputs) { outputs[0]->type = VX_FLOAT64; },
              .run =
                  [](const vx::Call& call) {
                    call.set_scalar(0, vx::scalar(static_cast<double>(call.input().shape[VX_X])));
                  }});
  plugin.add({.name = "offset_by",
              .summary = "Adds a scalar.",
              .inputs = {{"image"}, {"amount", "", VX_VALUE_SCALAR}},
              .expression = "image + amount"});
  plugin.add({.name = "read", .summary = "Has the name of a function.", .expression = "-image"});
}
