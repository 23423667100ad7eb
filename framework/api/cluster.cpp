#include <voxloom/cluster.hpp>

#include "api/access.hpp"
#include "cluster/dispatch.hpp"
#include "cluster/task_runner.hpp"
#include "pipeline/packed_pipeline.hpp"

namespace voxloom {

using namespace host;

Coordinator::Coordinator(const Context& context, const Pipeline& pipeline,
                         const BatchOptions& batch, const ClusterOptions& options)
    : context_(context), dispatch_(at_boundary([&] {
        return std::make_shared<Dispatch>(*Access::state(pipeline), Access::runtime(context), batch,
                                          options);
      })) {}

std::optional<Task> Coordinator::next() {
  return at_boundary([&] { return dispatch_->next(); });
}

void Coordinator::end(const Task& task, const std::string& reply) {
  at_boundary([&] { dispatch_->end(task.bytes, unpack_reply(reply)); });
}

void Coordinator::give_up(const Task& task, const std::string& reason) {
  at_boundary([&] { dispatch_->end(task.bytes, {Error(Kind::device, reason)}); });
}

Report Coordinator::finish() {
  return at_boundary([&] { return dispatch_->finish(); });
}

Worker::Worker(const Context& context, std::stop_token stop)
    : context_(context),
      runner_(std::make_shared<TaskRunner>(Access::runtime(context), std::move(stop))) {}

std::string Worker::run(const std::string& task) const {
  return at_boundary([&] { return packed(runner_->run(task)); });
}

std::string pack_pipeline(const Pipeline& pipeline) {
  return at_boundary([&] {
    Packer packer = versioned_packer();
    pack(packer, *Access::state(pipeline));
    return packer.take();
  });
}

Pipeline unpack_pipeline(const std::string& bytes) {
  Unpacker unpacker = versioned_unpacker(bytes);
  return Access::make<Pipeline>(
      std::make_shared<const PipelineFile>(unpack_pipeline_file(unpacker)));
}

}  // namespace voxloom
