// A pipeline on its way to another process.
#pragma once

#include "files/packing.hpp"
#include "pipeline/pipeline_file.hpp"

namespace voxloom::host {

/// With its source texts, so that errors point at the same places, and with the current folder.
void pack(Packer& packer, const PipelineFile& file);
/// Its paths lead to the same files, whatever the current folder is here.
PipelineFile unpack_pipeline_file(Unpacker& unpacker);

void pack(Packer& packer, const std::vector<Node>& nodes);
std::vector<Node> unpack_nodes(Unpacker& unpacker);

/// What to put before a relative path that was meant for the current folder `there`. Nothing if
/// that is the current folder here too, which keeps messages as they would be there.
std::filesystem::path base_for(const std::filesystem::path& there);

}  // namespace voxloom::host
