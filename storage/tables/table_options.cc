#include "storage/tables/table_options.h"

#include "absl/time/clock.h"

namespace potluck {

Time CurrentTime() { return absl::ToUnixSeconds(absl::Now()); }

}  // namespace potluck
