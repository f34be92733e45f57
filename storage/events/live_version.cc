#include "storage/events/live_version.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "core/data/status.h"
#include "core/model/added_items.h"
#include "storage/events/live_members.h"
#include "storage/events/overrides.h"

namespace potluck {
namespace {

using SharedSource = std::shared_ptr<const MemberSource>;
using Members = std::vector<std::shared_ptr<const Member>>;

class MembersNotDeleted final : public MemberSource {
 public:
  MembersNotDeleted(SharedSource all, std::shared_ptr<const Latest<v1::Overrides>> overrides)
      : all_(std::move(all)), overrides_(std::move(overrides)) {}

  absl::StatusOr<Members> Find(std::span<const std::string_view> ids) const override {
    POTLUCK_ASSIGN_OR_RETURN(Members members, all_->Find(ids));
    const auto overrides = overrides_->Get();
    for (std::size_t index = 0; index < ids.size(); ++index) {
      if (IsDeleted(*overrides, ids[index])) members[index] = nullptr;
    }
    return members;
  }

 private:
  SharedSource all_;
  std::shared_ptr<const Latest<v1::Overrides>> overrides_;
};

class RenumberedMembers final : public MemberSource {
 public:
  RenumberedMembers(SharedSource stored, std::vector<ItemIndex> places)
      : stored_(std::move(stored)), places_(std::move(places)) {}

  absl::StatusOr<Members> Find(std::span<const std::string_view> ids) const override {
    POTLUCK_ASSIGN_OR_RETURN(Members members, stored_->Find(ids));
    for (std::shared_ptr<const Member>& member : members) {
      if (member != nullptr) member = std::make_shared<const Member>(Renumbered(*member, places_));
    }
    return members;
  }

 private:
  SharedSource stored_;
  std::vector<ItemIndex> places_;
};

// Added items shift the indexes that the stored records use.
SharedSource MembersFor(const Catalogue& edited, const Catalogue& trained, SharedSource stored) {
  if (edited.size() == trained.size()) return stored;
  return std::make_shared<RenumberedMembers>(std::move(stored), PlacesIn(edited, trained));
}

Catalogue EditedCatalogue(const Catalogue& trained, const v1::Overrides& overrides) {
  std::vector<std::string_view> added;
  for (const v1::ItemEdit& edit : overrides.item_edits()) {
    if (edit.add()) added.emplace_back(edit.item_id());
  }
  Catalogue catalogue = WithIds(trained, added);
  for (const v1::ItemEdit& edit : overrides.item_edits()) {
    const std::optional<ItemIndex> item = catalogue.Find(edit.item_id());
    if (!item) continue;
    ItemDetails details = catalogue.DetailsOf(*item);
    if (edit.has_title()) details.title = edit.title();
    if (edit.has_tags()) details.tags = {edit.tags().values().begin(), edit.tags().values().end()};
    if (edit.has_available()) details.available = edit.available();
    catalogue.Describe(*item, details);
  }
  return catalogue;
}

// Whether both add the same items with the same tags, and so have the same item matrix.
bool AddTheSameItems(const Catalogue& left, const Catalogue& right, const Catalogue& trained) {
  if (left.size() != right.size()) return false;
  for (std::size_t index = 0; index < left.size(); ++index) {
    const auto item = static_cast<ItemIndex>(index);
    if (left.id(item) != right.id(item)) return false;
    if (left.tags(item) != right.tags(item) && !trained.Find(left.id(item))) {
      return false;
    }
  }
  return true;
}

// `earlier` is any edition of `trained`, whose item matrix is shared if it fits.
Model Edited(const Model& trained, const v1::Overrides& overrides, const Model& earlier) {
  Model model = trained;
  model.catalogue = EditedCatalogue(trained.catalogue, overrides);
  model.index = CatalogueIndex(model.catalogue);
  model.items = AddTheSameItems(model.catalogue, earlier.catalogue, trained.catalogue)
                    ? earlier.items
                    : WithAddedItems(trained, model.catalogue);
  return model;
}

bool HaveTheSameEdits(const v1::Overrides& left, const v1::Overrides& right) {
  const auto bytes = [](const v1::ItemEdit& edit) { return edit.SerializeAsString(); };
  return std::ranges::equal(left.item_edits(), right.item_edits(), {}, bytes, bytes);
}

}  // namespace

absl::StatusOr<ModelVersion> UnderOverrides(const std::filesystem::path& store,
                                            absl::StatusOr<ModelVersion> version) {
  POTLUCK_RETURN_IF_ERROR(version.status());
  POTLUCK_ASSIGN_OR_RETURN(v1::Overrides overrides, OverridesFile(store).Read());
  SharedSource members = std::move(version->members);
  if (!overrides.item_edits().empty()) {
    Model edited = Edited(version->model, overrides, version->model);
    members = MembersFor(edited.catalogue, version->model.catalogue, std::move(members));
    version->model = std::move(edited);
  }
  version->members = std::make_unique<MembersNotDeleted>(
      std::move(members), std::make_shared<Latest<v1::Overrides>>(
                              std::make_shared<const v1::Overrides>(std::move(overrides))));
  return version;
}

LiveVersion::LiveVersion(ModelVersion trained, std::shared_ptr<const v1::Overrides> overrides,
                         std::shared_ptr<const EventLog> log)
    : log_(std::move(log)),
      overrides_(std::make_shared<Latest<v1::Overrides>>(std::make_shared<const v1::Overrides>())),
      stored_members_(std::move(trained.members)),
      unedited_(WithMembers(std::move(trained), stored_members_)),
      current_(unedited_) {
  SetOverrides(std::move(overrides));
}

void LiveVersion::SetOverrides(std::shared_ptr<const v1::Overrides> overrides) {
  if (!HaveTheSameEdits(*overrides, *overrides_->Get())) {
    const Model& trained = unedited_->model;
    ModelVersion edition{.model = Edited(trained, *overrides, Current()->model),
                         .creation_time = unedited_->creation_time};
    SharedSource members = MembersFor(edition.model.catalogue, trained.catalogue, stored_members_);
    current_.Set(WithMembers(std::move(edition), std::move(members)));
  }
  overrides_->Set(std::move(overrides));
}

std::shared_ptr<const ModelVersion> LiveVersion::WithMembers(ModelVersion edition,
                                                             SharedSource members) const {
  const auto version = std::make_shared<ModelVersion>(std::move(edition));
  if (log_ != nullptr) members = LiveMembers(version->model, std::move(members), log_);
  version->members = std::make_unique<MembersNotDeleted>(std::move(members), overrides_);
  return version;
}

}  // namespace potluck
