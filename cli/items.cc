#include <cstddef>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "cli/live_access.h"
#include "cli/message_text.h"
#include "cli/print_json.h"
#include "cli/subcommands.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

struct EditArguments {
  LiveFlags live;
  std::vector<std::string> ids;
  v1::ItemEdit edit;  // What the subcommand does whatever the flags.
  std::optional<std::string> title;
  std::vector<std::string> tags;
  bool no_tags = false;
};

struct ApplyArguments {
  LiveFlags live;
  std::string file;
};

absl::Status Send(const LiveFlags& flags, const v1::EditItemsRequest& request) {
  POTLUCK_ASSIGN_OR_RETURN(const auto live, LiveAccess::Open(flags, LiveNeed::kOverrides));
  POTLUCK_ASSIGN_OR_RETURN(const auto reply, live.Call<v1::EditItemsResponse>(request));
  for (const std::string& id : reply.unknown_item_ids()) {
    std::cerr << "note: the active version has no item " << Quoted(id)
              << "; the edit is kept for one that does, and `potluck items add` adds it\n";
  }
  std::cout << "Made " << Counted(request.edits_size(), "edit") << ".\n";
  return absl::OkStatus();
}

absl::Status Edit(const EditArguments& arguments) {
  v1::ItemEdit edit = arguments.edit;
  if (arguments.title) edit.set_title(*arguments.title);
  if (arguments.no_tags || !arguments.tags.empty()) {
    edit.mutable_tags()->mutable_values()->Add(arguments.tags.begin(), arguments.tags.end());
  }
  if (edit.ByteSizeLong() == 0) return WrongCall("pass --title, --tag or --no-tags");
  v1::EditItemsRequest request;
  for (const std::string& id : arguments.ids) (*request.add_edits() = edit).set_item_id(id);
  return Send(arguments.live, request);
}

absl::Status Apply(const ApplyArguments& arguments) {
  v1::EditItemsRequest request;
  v1::ItemEdit edit;
  POTLUCK_RETURN_IF_ERROR(ReadJsonLines(arguments.file, edit, [&](std::size_t /*line*/) {
    *request.add_edits() = edit;
    return absl::OkStatus();
  }));
  return Send(arguments.live, request);
}

absl::Status List(const LiveFlags& flags) {
  POTLUCK_ASSIGN_OR_RETURN(const auto live, LiveAccess::Open(flags, LiveNeed::kOverrides));
  POTLUCK_ASSIGN_OR_RETURN(const v1::Overrides overrides, live.Overrides());
  for (const v1::ItemEdit& edit : overrides.item_edits()) {
    const bool cleared =
        !edit.add() && !edit.has_title() && !edit.has_tags() && !edit.has_available();
    if (cleared) continue;
    POTLUCK_ASSIGN_OR_RETURN(const std::string line, JsonLine(edit));
    std::cout << line;
  }
  return absl::OkStatus();
}

// Returns the edit that the command makes to each item.
v1::ItemEdit& AddEdit(Command command, bool with_details) {
  EditArguments& arguments = command.Runs(Edit);
  command.Option("ids", arguments.ids, "The items' ids").Required().Named("ID");
  if (with_details) {
    command.Option("--title", arguments.title, "What replies call it").Named("TEXT");
    command.Option("--tag", arguments.tags, "Replaces its tags; repeatable").Named("TAG");
    command.Flag("--no-tags", arguments.no_tags, "Removes its tags").Excludes("--tag");
  }
  AddLiveFlags(command, arguments.live, LiveNeed::kOverrides);
  return arguments.edit;
}

}  // namespace

void AddItems(Command program) {
  Command items = program.Subcommand("items", "Change the catalogue between trainings",
                                     "potluck items hide cafe-7");
  const auto add = [&](const std::string& name, const char* summary, const char* example,
                       bool with_details) -> v1::ItemEdit& {
    return AddEdit(items.Subcommand(name, summary, "potluck items " + name + example),
                   with_details);
  };
  add("add", "Add an item", " cafe-7 --title 'The Kettle' --tag cafe", true).set_add(true);
  add("edit", "Change a title or tags", " cafe-7 --tag cafe --tag vegan", true);
  add("hide", "Keep items out of every list", " cafe-7", false).set_available(false);
  add("unhide", "Let items be listed", " cafe-7", false).set_available(true);
  add("clear", "Forget items' edits, so that the tables count", " cafe-7", false).set_clear(true);

  Command list =
      items.Subcommand("list", "Print the edits in force as lines of JSON", "potluck items list");
  AddLiveFlags(list, list.Runs(List), LiveNeed::kOverrides);
  Command apply = items.Subcommand("apply", "Make the edits in a file, all or none",
                                   "potluck items apply edits.jsonl");
  ApplyArguments& arguments = apply.Runs(Apply);
  apply.Option("file", arguments.file, "Lines of JSON, as `list` prints (- is standard input)")
      .Required()
      .Named("FILE");
  AddLiveFlags(apply, arguments.live, LiveNeed::kOverrides);
}

}  // namespace potluck
