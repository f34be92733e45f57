#include <iostream>
#include <string>
#include <vector>

#include "cli/live_access.h"
#include "cli/subcommands.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

struct DeleteArguments {
  LiveFlags live;
  std::vector<std::string> ids;
};

absl::Status Delete(const DeleteArguments& arguments) {
  v1::DeleteUserRequest request;
  request.mutable_user_ids()->Add(arguments.ids.begin(), arguments.ids.end());
  POTLUCK_ASSIGN_OR_RETURN(const auto live,
                           LiveAccess::Open(arguments.live, LiveNeed::kEventsIfFree));
  POTLUCK_ASSIGN_OR_RETURN(const auto reply, live.Call<v1::DeleteUserResponse>(request));
  std::cout << "Deleted " << Counted(arguments.ids.size(), "user");
  if (reply.erased_events() > 0) {
    std::cout << " and their part in " << Counted(reply.erased_events(), "live event");
  }
  std::cout << ".\nYour tables, and the files of earlier versions and backups, are unchanged.\n";
  return absl::OkStatus();
}

}  // namespace

void AddUsers(Command program) {
  const std::string example = "potluck users delete ana";
  Command command = program.Subcommand("users", "Forget users", example)
                        .Subcommand("delete", "Forget users at once and for good", example);
  DeleteArguments& arguments = command.Runs(Delete);
  command.Option("ids", arguments.ids, "The users' ids, which cannot be used again")
      .Required()
      .Named("ID");
  AddLiveFlags(command, arguments.live, LiveNeed::kEventsIfFree);
}

}  // namespace potluck
