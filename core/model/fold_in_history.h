// Brings a member up to date with events that training has not seen.

#pragma once

#include "core/model/member.h"
#include "core/model/model.h"

namespace potluck {

// `trained` as it would roughly be had training seen `history` in place of its own, which may have
// gained and lost visits. Equal histories change nothing, and the more of its history a member
// keeps, the less it moves. A newcomer is an empty Member.
Member FoldInHistory(const Model& model, const Member& trained, History history);

}  // namespace potluck
