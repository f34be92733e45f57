// Refuses to start on a processor below the build's level, which would otherwise die of an illegal
// instruction. This file alone is built for plain x86-64, and so must use no inline library code.

#include <cstdio>
#include <cstdlib>

namespace {

// The priority puts it before every other initialiser.
[[gnu::constructor(101)]] void CheckProcessor() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports(POTLUCK_ARCH)) return;
  std::fputs("potluck: this program was built for " POTLUCK_ARCH
             ", which this processor lacks. Build it for any x86-64 with:\n"
             "  cmake --preset release -DPOTLUCK_ARCH=x86-64 && ./run build\n",
             stderr);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace
