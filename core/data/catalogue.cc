#include "core/data/catalogue.h"

namespace potluck {

ItemIndex Catalogue::Intern(std::string_view id) {
  const ItemIndex item = ids_.Intern(id);
  details_.resize(ids_.size());
  return item;
}

}  // namespace potluck
