#include "api/given_tables.hpp"

#include "image/table_data.hpp"

namespace voxloom::host {
namespace {

bool is_read_as_table(const std::string& name, const StepList& list) {
  return std::ranges::any_of(list.steps, [&](const Step& step) {
    const std::vector<vx_port>& ports = step.operation->inputs;
    for (size_t index = 0; index < std::min(ports.size(), step.inputs.size()); ++index) {
      if (step.inputs[index].name == name && ports[index].kind == VX_VALUE_TABLE) {
        return true;
      }
    }
    return false;
  });
}

/// The form in which a run gives a scalar back.
bool is_one_value(const Table& table) {
  const auto& columns = table.columns();
  return columns.size() == 1 && table.row_count() == 1 && columns[0].name == "value" &&
         std::holds_alternative<Table::Numbers>(columns[0].values);
}

void give_table(const vx::Call& call) {
  call.set_table(0, *TableView(vx::data_of<Table>(call)).abi());
}

void give_scalar(const vx::Call& call) {
  call.set_scalar(0, vx::scalar(vx::data_of<Table>(call).numbers("value").front()));
}

void infer(const vx::Step&, vx::Outputs outputs) { outputs[0]->type = VX_FLOAT64; }

}  // namespace

GivenTables::GivenTables(const std::map<std::string, Table>& tables, PipelineFile& file,
                         StepList& steps) {
  for (const auto& [name, table] : tables) {
    const bool scalar = is_one_value(table) && !is_read_as_table(name, steps);
    // Steps of one name would be taken for repeats of each other.
    const std::string& operation = names_.emplace_back(fmt::format("given_{}", names_.size() + 1));
    const vx::OperationDescriptor& descriptor = descriptors_.emplace_back(vx::Operation{
        .name = operation.c_str(),
        .summary = "An input.",
        .inputs = {},
        .outputs = {{"result", "", scalar ? uint32_t{VX_VALUE_SCALAR} : uint32_t{VX_VALUE_TABLE}}},
        .flags = VX_OPERATION_NATIVE | VX_OPERATION_ALL_AXES,
        .infer = infer,
        .run = scalar ? give_scalar : give_table,
        .data = &table});
    const std::array<const vx_operation*, 2> list = {descriptor.abi()};
    const vx_plugin abi = {.size = sizeof(vx_plugin), .name = "program", .operations = list.data()};
    const Descriptors& read = operations_.emplace_back(read_descriptors(&abi));
    steps.steps.insert(steps.steps.begin(), Step{name, {}, &read.operations.front()});
  }
  std::erase_if(file.inputs, [&](const FileBinding& input) { return tables.contains(input.name); });
}

}  // namespace voxloom::host
