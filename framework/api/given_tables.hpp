// Tables as a pipeline's inputs. The planner's inputs are images, so each becomes a first step.
#pragma once

#include <list>

#include <voxloom/sdk/operation_descriptor.hpp>
#include <voxloom/table.hpp>

#include "pipeline/steps.hpp"

namespace voxloom::host {

class GivenTables {
 public:
  /// Takes them from the file's inputs and adds their steps. The tables must outlive this, and this
  /// must outlive the steps' plans.
  GivenTables(const std::map<std::string, Table>& tables, PipelineFile& file, StepList& steps);

 private:
  std::list<std::string> names_;
  std::list<vx::OperationDescriptor> descriptors_;
  std::list<Descriptors> operations_;
};

}  // namespace voxloom::host
