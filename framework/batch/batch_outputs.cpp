// What a batch does about its outputs, before and after its items.
#include "batch/batch.hpp"
#include "image/table_data.hpp"

namespace voxloom::host {

std::set<std::filesystem::path> Batch::output_folders() const {
  std::set<std::filesystem::path> folders;
  for (const Item& item : items_.items) {
    for (const Target& target : targets_) {
      folders.insert(target.pattern.filled(item.values).parent_path());
    }
  }
  return folders;
}

void Batch::note_old_outputs(size_t index) {
  ItemReport& report = report_.items[index];
  for (const Target& target : targets_) {
    const std::filesystem::path path =
        FileName(target.pattern.filled(items_.items[index].values)).path();
    if (std::error_code ignored; report.status == ItemReport::Status::failed && !report.cancelled &&
                                 !target.gathers &&
                                 std::filesystem::is_regular_file(path, ignored)) {
      report.error += fmt::format("\n{} was there before, and is unchanged", path.string());
    }
  }
}

void Batch::prepare_outputs() {
  if (file_.outputs.empty()) {
    fail_at(file_.steps.position,
            "the pipeline has no outputs; list a step's id and a path under "
            "'outputs', or give them with -o ID=PATH");
  }
  std::ranges::for_each(output_folders(), remove_abandoned_drafts);
  // Permissions do not tell the whole truth, so these are tried: they are written last of all.
  Paths last = options_.other_outputs;
  for (const Target& target : targets_) {
    if (target.gathers) {
      last.push_back(target.pattern.filled({}));
    }
  }
  // A report may go to a pipe or a terminal.
  std::erase_if(last, [](const std::filesystem::path& path) {
    return is_other(std::filesystem::status(path));
  });
  std::ranges::for_each(last, try_writing_beside);
}

void Batch::gather_tables() {
  const bool went_through =
      options_.shard_count == 1 && std::ranges::none_of(report_.items, &ItemReport::cancelled);
  for (size_t output = 0; went_through && output < targets_.size(); ++output) {
    if (targets_[output].gathers && !std::ranges::all_of(tables_, &std::vector<Table>::empty)) {
      write_gathered_table(output);
    } else if (const auto path = targets_[output].pattern.filled({});
               targets_[output].gathers && exists(path)) {
      report_.errors.push_back(
          fmt::format("no item succeeded, so {} is still that of an earlier run", path.string()));
    }
  }
}

void Batch::write_gathered_table(size_t output) {
  try {
    // Columns are known only now, and refusing would lose the whole batch's rows.
    const auto is_taken = [&](const std::string& name) {
      return std::ranges::any_of(tables_, [&](const std::vector<Table>& own) {
        return !own.empty() &&
               std::ranges::count(own[output].columns(), name, &Table::Column::name) > 0;
      });
    };
    Names headings = items_.keys;
    for (std::string& heading : headings) {
      while (is_taken(heading)) {
        heading.insert(0, "item_");
      }
    }
    TableStack stack;
    for (size_t index = 0; index < tables_.size(); ++index) {
      Columns keys;
      for (const std::string& key : items_.keys) {
        keys.push_back({headings[keys.size()], Table::Texts{report_.items[index].wildcards[key]}});
      }
      if (!tables_[index].empty()) {
        stack.append(keys, std::exchange(tables_[index][output], {}));
      }
    }
    OutputFile file(targets_[output].pattern.filled({}), {.kind = VX_VALUE_TABLE},
                    runtime_.registry(), runtime_.services());
    file.complete({nullptr, stack.take()}, runtime_.devices().native()->lane());
    file.check_destinations(sources_);
    file.publish();
  } catch (...) {
    report_.errors.emplace_back(current_error().what());
  }
}

}  // namespace voxloom::host
