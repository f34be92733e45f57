#include "server/served_models.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

namespace potluck {

void ServedModels::TakeUp(const std::string& label, std::uint64_t version, SteadyTime now,
                          Table& next) {
  Loaded& served = next.by_label[label];
  Loaded loaded = loader_.Load(version, now);
  if (!loaded || loaded == served) return;
  spdlog::info("serving version {}{}{}", version, label.empty() ? "" : " as ", label);
  if (served && served->number != version) next.replaced[label] = {served, now};
  served = std::move(loaded);
}

void ServedModels::TakeUpActive(SteadyTime now, Table& next) {
  const absl::StatusOr<ActiveMark> mark = loader_.store().marks().ReadActive();
  loader_.NoteMark("ACTIVE", mark.status());
  if (mark.ok()) {
    next.held = mark->held;
    if (!mark->version) return;
    TakeUp("", *mark->version, now, next);
  }
  if (next.by_label[""]) return;
  for (const std::uint64_t version :
       loader_.store().Fallbacks().value_or(std::vector<std::uint64_t>())) {
    if (!next.by_label[""]) TakeUp("", version, now, next);
  }
}

void ServedModels::TakeUpLabels(SteadyTime now, Table& next) {
  const absl::StatusOr<Labels> labels = loader_.store().marks().ReadLabels();
  loader_.NoteMark("LABELS", labels.status());
  if (!labels.ok()) return;
  std::erase_if(next.by_label, [&](const auto& entry) {
    const auto& [label, served] = entry;
    const bool removed = !label.empty() && !labels->contains(label);
    if (removed && served) next.replaced[label] = {served, now};
    return removed;
  });
  for (const auto& [label, version] : *labels) TakeUp(label, version, now, next);
}

void ServedModels::Refresh(SteadyTime now) {
  const std::lock_guard turn(refresh_mutex_);
  const auto change = [&](void (ServedModels::*step)(SteadyTime, Table&)) {
    Table next = table_;
    (this->*step)(now, next);
    std::erase_if(next.replaced,
                  [now](const auto& entry) { return now > entry.second.time + kPagingGrace; });
    const std::lock_guard lock(table_mutex_);
    std::swap(table_, next);
  };
  change(&ServedModels::TakeUpActive);
  change(&ServedModels::TakeUpLabels);
  loader_.Sweep(now);
}

absl::StatusOr<VersionHandle> ServedModels::For(const VersionChoice& choice) const {
  const std::lock_guard lock(table_mutex_);
  if (choice.pinned) {
    const auto is_pinned = [&](const Loaded& one) { return one && one->number == *choice.pinned; };
    for (const auto& [label, loaded] : table_.by_label) {
      if (is_pinned(loaded)) return loaded->view();
    }
    for (const auto& [label, replaced] : table_.replaced) {
      if (is_pinned(replaced.version)) return replaced.version->view();
    }
  }
  const auto found = table_.by_label.find(choice.label);
  const bool known = found != table_.by_label.end();
  if (!known || !found->second) {
    if (choice.label.empty()) {
      return absl::UnavailableError("no model is active yet; `potluck train` makes one");
    }
    if (!known) return absl::NotFoundError("model: no version has this label");
    return absl::FailedPreconditionError(
        "model: the version with this label was refused; `potluck models` says why");
  }
  if (!choice.pinned) return found->second->view();
  return absl::FailedPreconditionError(absl::StrCat(
      "page_token: version ", *choice.pinned, " is not served now; start from the first page"));
}

std::map<std::string, VersionHandle> ServedModels::All() const {
  const std::lock_guard lock(table_mutex_);
  std::map<std::string, VersionHandle> all;
  for (const auto& [label, loaded] : table_.by_label) {
    if (loaded) all[label] = loaded->view();
  }
  return all;
}

bool ServedModels::held() const {
  const std::lock_guard lock(table_mutex_);
  return table_.held;
}

}  // namespace potluck
