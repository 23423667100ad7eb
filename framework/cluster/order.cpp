#include "cluster/order.hpp"

#include <unistd.h>

#include "files/entry_file.hpp"
#include "pipeline/packed_pipeline.hpp"

namespace voxloom::host {
namespace {

namespace fs = std::filesystem;

constexpr const char* order_key = "order";

void pack_items(Packer& packer, const std::vector<Item>& items) {
  std::vector<Node> parameters;
  parameters.reserve(items.size());
  for (const Item& item : items) {
    parameters.push_back(item.parameters);
  }
  pack(packer, parameters);
  packer.text(fs::current_path().native());
  for (const Item& item : items) {
    packer.texts(item.inputs).number(std::ssize(item.values));
    for (const auto& [name, value] : item.values) {
      packer.text(name).text(value);
    }
  }
}

std::vector<Item> unpack_items(Unpacker& unpacker) {
  std::vector<Node> all_parameters = unpack_nodes(unpacker);
  const fs::path base = base_for(unpacker.text());
  std::vector<Item> items;
  for (Node& parameters : all_parameters) {
    Item& item = items.emplace_back(Item{{}, unpacker.texts<fs::path>(), std::move(parameters)});
    for (fs::path& input : item.inputs) {
      input = base / input;
    }
    for (size_t left = unpacker.count(); left > 0; --left) {
      const std::string name = unpacker.text();
      item.values[name] = unpacker.text();
    }
  }
  return items;
}

}  // namespace

void Order::save() const {
  Packer packer;
  packer.plain(record).plain(tiles).number(least_tiles).number(memory);
  pack(packer, file);
  pack_items(packer, items);
  sources.pack(packer);
  for (const Target& target : targets) {
    packer.plain(target.gathers);
  }
  write_entry(folder, order_key, packer.take());
}

Order Order::load(const fs::path& folder) {
  const std::string bytes = read_entry(folder, order_key);
  if (bytes.empty()) {
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    fail(Kind::file,
         "a worker on {} cannot read {}; all workers must see the coordinator's files under the "
         "same paths",
         host.data(), folder.string());
  }
  Unpacker unpacker(bytes);
  Order order = {folder};
  order.record = unpacker.plain<bool>();
  order.tiles = unpacker.plain<bool>();
  order.least_tiles = unpacker.number();
  order.memory = unpacker.number();
  order.file = unpack_pipeline_file(unpacker);
  order.items = unpack_items(unpacker);
  order.sources = SourceFiles(unpacker);
  for (const FileBinding& output : order.file.outputs) {
    order.targets.push_back({pattern_of(output, 'o'), unpacker.plain<bool>()});
  }
  return order;
}

}  // namespace voxloom::host
