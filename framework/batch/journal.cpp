// Each entry is packed as one text, which holds an event, an item's number and a text of details.
#include "batch/journal.hpp"

#include <set>
#include <sstream>

#include "files/packing.hpp"

namespace voxloom::host {
namespace {

std::string key_of(const Item& item) {
  Packer key;
  key.texts(item.inputs);
  for (const auto& [name, value] : item.values) {
    key.text(value);
  }
  return key.take();
}

}  // namespace

Journal::Work::Work(Journal& journal, size_t item) : journal_(journal), item_(item) {
  journal.append(Event::work_begins, item);
}

Journal::Work::~Work() {
  try {
    journal_.append(Event::work_pauses, item_);
  } catch (...) {  // NOLINT(bugprone-empty-catch): the item would only count as a suspect.
  }
}

Journal::Journal(const std::filesystem::path& file) : is_kept_(!file.empty()) {
  if (!is_kept_) {
    return;
  }
  stream_.open(file, std::ios::binary | std::ios::app);
  if (!stream_) {
    fail(Kind::file, "cannot write {}: {}", file.string(), std::generic_category().message(errno));
  }
  std::ostringstream contents;
  contents << std::ifstream(file, std::ios::binary).rdbuf();
  if (!contents.view().empty()) {
    resize_file(file, read(std::move(contents).str()));
  }
  append(Event::start);
}

size_t Journal::read(const std::string& contents) {
  // What follows changes the file, so it had better be a journal.
  const std::string heading =
      Packer().text(Packer().plain(Event::start).number(0).text("").take()).take();
  if (!contents.starts_with(heading)) {
    fail(Kind::usage, "the journal's file holds something else");
  }
  std::set<size_t> in_work;
  const auto count_crash = [&] {
    for (const size_t item : std::exchange(in_work, {})) {
      ++crashes_[item];
    }
  };
  size_t length = 0;
  for (Unpacker entries(contents); !entries.done();) {
    std::string entry;
    try {
      entry = entries.text();
    } catch (const Error&) {
      break;  // The crash cut it short.
    }
    length += sizeof(int64_t) + entry.size();
    Unpacker parts(entry);
    const auto event = parts.plain<Event>();
    const auto item = static_cast<size_t>(parts.number());
    if (event == Event::start) {
      count_crash();
    } else if (event == Event::items) {
      first_items_ = Unpacker(parts.text()).texts();
    } else if (event == Event::work_begins) {
      in_work.insert(item);
    } else if (event == Event::work_pauses) {
      in_work.erase(item);
    } else {
      ends_[item] = parts.text();
    }
  }
  if (in_work.empty()) {
    fail(Kind::internal, "the batch cannot go on, because it crashed while no item was in work");
  }
  count_crash();
  return length;
}

void Journal::append(Event event, size_t item, const std::string& details) {
  if (is_kept_) {
    Packer entry;
    entry.plain(event).number(static_cast<int64_t>(item)).text(details);
    const std::string bytes = Packer().text(entry.take()).take();
    const std::lock_guard lock(mutex_);
    stream_ << bytes << std::flush;
  }
}

void Journal::keep_first_items(std::vector<Item>& items) {
  if (!is_kept_) {
    return;
  }
  if (first_items_) {
    const std::set<std::string_view> known(first_items_->begin(), first_items_->end());
    std::erase_if(items, [&](const Item& item) { return !known.contains(key_of(item)); });
  }
  Names keys(items.size());
  std::ranges::transform(items, keys.begin(), key_of);
  if (!first_items_) {
    append(Event::items, 0, Packer().texts(keys).take());
  } else if (keys != *first_items_) {
    fail(Kind::file, "the batch cannot go on after its crash, because some of its inputs are gone");
  }
}

int Journal::crashes_of(size_t item) const {
  const auto found = crashes_.find(item);
  return found != crashes_.end() ? found->second : 0;
}

void Journal::note_end(size_t item, const ItemReport& report, const std::vector<Table>& tables) {
  if (!is_kept_ || report.cancelled) {
    return;
  }
  Packer details;
  details.plain(report.status).plain(report.seconds).text(report.error).text(report.device);
  for (const Table& table : tables) {
    details.table(table);
  }
  append(Event::item_ends, item, details.take());
}

bool Journal::recall(size_t item, ItemReport& report, std::vector<Table>& tables) const {
  const auto found = ends_.find(item);
  if (found == ends_.end()) {
    return false;
  }
  Unpacker details(found->second);
  report.status = details.plain<ItemReport::Status>();
  report.seconds = details.plain<double>();
  report.error = details.text();
  report.device = details.text();
  tables.clear();
  while (!details.done()) {
    tables.push_back(details.table());
  }
  return true;
}

}  // namespace voxloom::host
