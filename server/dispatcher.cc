#include "server/dispatcher.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "server/log.h"

namespace potluck {
namespace {

// These mostly wait for the disk, and the more wait together, the more share one sync.
constexpr int kRecorders = 16;
constexpr int kAdministrators = 4;

constexpr std::size_t kMaxRequestIdBytes = 128;

// Only these failures' messages are logged. The others' may quote the caller's ids.
bool IsOurFault(const absl::Status& status) {
  return absl::IsInternal(status) || absl::IsDataLoss(status) || absl::IsResourceExhausted(status);
}

// Five a second, after a burst of twenty: a flood of bad calls must not become a flood of lines.
bool MayLogAnother(std::atomic<std::int64_t>& slot) {
  constexpr std::int64_t kBurst = 20;
  const std::int64_t now =
      std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(200);
  std::int64_t last = slot;
  return last < now + kBurst && slot.compare_exchange_strong(last, std::max(last, now) + 1);
}

}  // namespace

void ApiCall::Run() {
  const auto waited = Age();
  dispatcher_->Finish(*this, Answer(), waited);
}

void ApiCall::Refuse(const absl::Status& reason) { dispatcher_->Finish(*this, reason, Age()); }

Dispatcher::Dispatcher(std::vector<Route> routes, int threads, const Access& access,
                       Metrics& metrics)
    : routes_(std::move(routes)),
      threads_(threads),
      access_(access),
      metrics_(metrics),
      lanes_{Lane({.workers = threads, .patience = std::chrono::seconds(1)}),
             Lane({.workers = kRecorders}), Lane({.workers = kAdministrators})} {}

void Dispatcher::Submit(ApiCall& call, Lending lending) {
  const Right right = call.route().right;
  absl::StatusOr<std::string> name = access_.Admit(call.Header("authorization"), right);
  if (!name.ok()) return TurnAway(call, name.status());
  Receive(call);
  call.name_ = *std::move(name);
  lanes_[Ordinal(right)].Submit(call, lending);
}

void Dispatcher::TurnAway(ApiCall& call, const absl::Status& reason) {
  Receive(call);
  call.Refuse(reason);
}

void Dispatcher::Receive(ApiCall& call) {
  call.dispatcher_ = this;
  call.arrival_ = ApiCall::Clock::now();
}

void Dispatcher::Finish(ApiCall& call, absl::StatusOr<std::string> reply,
                        std::chrono::duration<double> waited) {
  metrics_.CountCall(*call.route().method, reply.status().code(), waited, call.Age() - waited);
  Log(call, reply.status());
  call.Reply(std::move(reply));
}

void Dispatcher::Log(const ApiCall& call, const absl::Status& status) {
  const Route& route = call.route();
  spdlog::level::level_enum level = spdlog::level::debug;
  if (status.ok()) {
    if (route.right == Right::kAdminister && Writes(route)) level = spdlog::level::info;
  } else if (MayLogAnother(IsOurFault(status) ? fault_slot_ : refusal_slot_)) {
    level = IsOurFault(status) ? spdlog::level::err : spdlog::level::warn;
  }
  if (!spdlog::default_logger_raw()->should_log(level)) return;
  const LogFields fields{{"method", route.method->name()},
                         {"code", absl::StatusCodeToString(status.code())},
                         {"caller", call.Caller()},
                         {"request_id", call.Header("x-request-id").substr(0, kMaxRequestIdBytes)},
                         {"seconds", absl::StrFormat("%.6f", call.Age().count())}};
  spdlog::log(level, "{}", IsOurFault(status) ? std::string(status.message()) : "call ended");
}

}  // namespace potluck
