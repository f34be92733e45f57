#include "core/model/signal.h"

namespace potluck {

std::string_view NameOf(Signal signal) {
  constexpr std::array<std::string_view, kSignalCount> kNames = {"cagr", "als", "time_svd",
                                                                 "popularity", "visits"};
  return kNames[Ordinal(signal)];
}

}  // namespace potluck
