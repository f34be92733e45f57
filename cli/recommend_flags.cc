#include "cli/recommend_flags.h"

#include <cstddef>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "cli/message_text.h"
#include "core/data/status.h"
#include "core/engine/validate.h"
#include "core/model/names.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

using Request = v1::RecommendForGroupRequest;

absl::Status NotLike(const char* flag, const std::string& text, const char* example) {
  return WrongCall(absl::StrCat(flag, ": ", Quoted(text), " is not like ", example));
}

// A comma starts a new part only before a key, so ids and tags may hold commas.
absl::StatusOr<v1::Guest> ParseGuest(const std::string& text) {
  v1::Guest guest;
  std::string* last = nullptr;
  for (absl::string_view part : absl::StrSplit(text, ',')) {
    double weight = 0;
    if (absl::ConsumePrefix(&part, "tag=")) {
      last = &guest.add_liked_tags()->assign(part.begin(), part.end());
    } else if (absl::ConsumePrefix(&part, "item=")) {
      last = &guest.add_liked_item_ids()->assign(part.begin(), part.end());
    } else if (absl::ConsumePrefix(&part, "weight=")) {
      if (!absl::SimpleAtod(part, &weight)) return NotLike("--guest", text, "tag=jazz,weight=2");
      guest.set_weight(weight);
      last = nullptr;
    } else if (last != nullptr) {
      absl::StrAppend(last, ",", part);
    } else {
      return NotLike("--guest", text, "tag=jazz,item=42");
    }
  }
  return guest;
}

absl::Status SetPeople(const RecommendFlags& flags, Request& request) {
  request.mutable_member_ids()->Add(flags.members.begin(), flags.members.end());
  for (const std::string& guest : flags.guests) {
    POTLUCK_ASSIGN_OR_RETURN(*request.add_guests(), ParseGuest(guest));
  }
  for (const std::string& text : flags.weights) {
    const std::size_t equals = text.rfind('=');
    double weight = 0;
    if (equals == std::string::npos || !absl::SimpleAtod(text.substr(equals + 1), &weight)) {
      return NotLike("--weight", text, "MEMBER=2");
    }
    (*request.mutable_weights())[text.substr(0, equals)] = weight;
  }
  return absl::OkStatus();
}

void SetFilters(const RecommendFlags& flags, Request& request) {
  for (const std::string& id : flags.candidates) request.mutable_candidates()->add_item_ids(id);
  for (const std::string& id : flags.excluded) request.add_excluded_item_ids(id);
  for (const std::string& tag : flags.all_tags) request.mutable_tags()->add_all_of(tag);
  for (const std::string& tag : flags.any_tags) request.mutable_tags()->add_any_of(tag);
  for (const std::string& tag : flags.no_tags) request.mutable_tags()->add_none_of(tag);
}

template <typename Enum>
Enum NamedOrUnspecified(const std::string& name) {
  return FromShortName<Enum>(name).value_or(Enum{});
}

}  // namespace

void AddRecommendFlags(Command& command, RecommendFlags& flags) {
  command.Option("members", flags.members, "The ids of the group's members").Named("MEMBER");
  command.Option("-n,--limit", flags.limit, "How many items to list")
      .InRange(1, kMaxLimit)
      .Named("N");
  command.Flag("--explain", flags.explain, "Show each member's score and the main reasons");
  command.Option("--scorer", flags.scorer, "How a member's liking is estimated")
      .OneOf(ShortNames<v1::Scorer>());
  command.Option("--aggregation", flags.aggregation, "How the members' scores become one list")
      .OneOf(ShortNames<v1::Aggregation>());
  command.Option("--seen-policy,--seen", flags.seen_policy, "What to do with items already had")
      .OneOf(ShortNames<v1::SeenPolicy>());
  command.Option("--weight", flags.weights, "A member's say, where the others have 1; repeatable")
      .Named("MEMBER=W");
  command.Option("--guest", flags.guests, "Someone without an account, by their likes; repeatable")
      .Named("tag=TAG,item=ID,weight=W");
  command.Option("--time", flags.time, "The moment: 2024-03-01, 2024-03-01T19:30:00Z or now")
      .Named("TIME");
  command.Option("--activity-window-days", flags.window_days, "The days over which activity counts")
      .InRange(1, kMaxWindowDays)
      .Named("N");
  command.Option("--activity-smoothing", flags.smoothing, "Added to every member's activity")
      .Named("X");
  command.Option("--model", flags.model, "Ask the version with this label").Named("LABEL");
  command.Option("--page-token", flags.page_token, "The next_page_token of the last --json reply")
      .Named("TOKEN");
  command.Option("--candidate", flags.candidates, "Rank only these items; repeatable").Named("ID");
  command.Option("--exclude", flags.excluded, "Leave this item out; repeatable").Named("ID");
  command.Option("--tag", flags.all_tags, "Only items with all these tags; repeatable")
      .Named("TAG");
  command.Option("--any-tag", flags.any_tags, "Only items with one of these tags; repeatable")
      .Named("TAG");
  command.Option("--without-tag", flags.no_tags, "No items with these tags; repeatable")
      .Named("TAG");
}

absl::StatusOr<Request> ToRequest(const RecommendFlags& flags) {
  Request request;
  POTLUCK_RETURN_IF_ERROR(SetPeople(flags, request));
  if (!flags.time.empty()) {
    POTLUCK_ASSIGN_OR_RETURN(*request.mutable_time(), TimeFlag(flags.time));
  }
  SetFilters(flags, request);
  request.set_limit(flags.limit);
  request.set_scorer(NamedOrUnspecified<v1::Scorer>(flags.scorer));
  request.set_aggregation(NamedOrUnspecified<v1::Aggregation>(flags.aggregation));
  request.set_seen_policy(NamedOrUnspecified<v1::SeenPolicy>(flags.seen_policy));
  request.set_activity_window_days(flags.window_days);
  request.set_activity_smoothing(flags.smoothing);
  request.set_page_token(flags.page_token.value_or(""));
  request.set_model(flags.model);
  request.set_explain(flags.explain);
  if (!HasOnlyUtf8(request)) return WrongCall("ids and tags must be UTF-8");
  if (const absl::Status fault = Validate(request); !fault.ok()) {
    return WrongCall(std::string(fault.message()));
  }
  return request;
}

}  // namespace potluck
