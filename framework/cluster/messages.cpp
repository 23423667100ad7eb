#include "cluster/messages.hpp"

namespace voxloom::host {

Packer versioned_packer() {
  Packer packer;
  packer.text(VOXLOOM_VERSION);
  return packer;
}

Unpacker versioned_unpacker(const std::string& bytes) {
  Unpacker unpacker(bytes);
  if (const std::string version = unpacker.text(); version != VOXLOOM_VERSION) {
    fail(Kind::usage, "Voxloom {} cannot work for Voxloom {}; install one version everywhere",
         VOXLOOM_VERSION, version);
  }
  return unpacker;
}

std::string packed(const TaskId& task) {
  return versioned_packer().text(task.folder.native()).plain(task.round).number(task.index).take();
}

TaskId unpack_task(const std::string& bytes) {
  Unpacker unpacker = versioned_unpacker(bytes);
  return {unpacker.text(), unpacker.plain<RoundId>(), unpacker.number()};
}

// It has no version, so that it can tell of a wrong one.
std::string packed(const Reply& reply) {
  Packer packer;
  packer.text(reply.device).plain(reply.seconds).text(reply.contents);
  if (reply.error) {
    packer.plain(reply.error->kind()).text(reply.error->what());
  }
  return packer.take();
}

Reply unpack_reply(const std::string& bytes) {
  Unpacker unpacker(bytes);
  Reply reply = {std::nullopt, unpacker.text(), unpacker.plain<double>(), unpacker.text()};
  if (!unpacker.done()) {
    const auto kind = unpacker.plain<Kind>();
    reply.error = Error(kind, unpacker.text());
  }
  return reply;
}

std::string packed(const Schedule& schedule) {
  Packer packer;
  packer.plain(schedule.is_last).number(schedule.memory).text(schedule.fingerprint);
  for (const Schedule::Entry& entry : schedule.rounds) {
    packer.text(entry.name).number(entry.tasks);
  }
  return packer.take();
}

Schedule unpack_schedule(const std::string& bytes) {
  Unpacker unpacker(bytes);
  Schedule schedule = {{}, unpacker.plain<bool>(), unpacker.number(), unpacker.text()};
  while (!unpacker.done()) {
    schedule.rounds.push_back({unpacker.text(), unpacker.number()});
  }
  return schedule;
}

}  // namespace voxloom::host
