#include "cli/progress_printer.h"

#include <unistd.h>

#include <iostream>
#include <memory>
#include <string>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"

namespace potluck {
namespace {

class Printer {
 public:
  ~Printer() { std::cerr << erase_line_; }

  void Show(std::string_view stage, double done) {
    const absl::Time now = absl::Now();
    if (stage != stage_) {
      stage_ = stage;
      started_ = printed_ = told_;  // A stage may first report when it is well under way.
      finished_ = false;
    }
    told_ = now;
    if (finished_) return;
    const absl::Duration spent = now - started_;
    if (done >= 1) {
      finished_ = true;
      std::cerr << absl::StrFormat("%s%-24s done in %.1f s\n", erase_line_, stage_,
                                   absl::ToDoubleSeconds(spent));
    } else if (done > 0 && now - printed_ >= (on_terminal_ ? absl::Seconds(0.2) : kLogInterval)) {
      printed_ = now;
      const absl::Duration left = absl::Ceil(spent * ((1 - done) / done), absl::Seconds(1));
      std::cerr << absl::StrFormat("%s%-24s %2d%%, about %s left%s", erase_line_, stage_,
                                   static_cast<int>(100 * done), absl::FormatDuration(left),
                                   on_terminal_ ? "" : "\n");
    }
  }

 private:
  static constexpr absl::Duration kLogInterval = absl::Seconds(5);

  const bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  const char* const erase_line_ = on_terminal_ ? "\r\033[K" : "";
  std::string stage_;
  bool finished_ = false;
  absl::Time told_ = absl::Now();
  absl::Time started_;
  absl::Time printed_;
};

}  // namespace

ProgressSink ProgressPrinter() {
  return [printer = std::make_shared<Printer>()](std::string_view stage, double done) {
    printer->Show(stage, done);
  };
}

}  // namespace potluck
