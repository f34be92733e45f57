#include "cli/study.h"

#include <cerrno>
#include <fstream>

#include "cli/subcommands.h"
#include "storage/tables/text.h"

namespace potluck {

absl::Status SaveChart(const std::filesystem::path& folder, const std::string& name,
                       const std::string& svg) {
  std::error_code reported_by_writing;
  std::filesystem::create_directories(folder, reported_by_writing);
  const std::filesystem::path path = folder / (name + ".svg");
  std::ofstream file(path);
  file << svg << std::flush;
  return file ? absl::OkStatus()
              : absl::ErrnoToStatus(errno, "cannot write " + Printable(path.native()));
}

void AddStudy(Command program) {
  const Command study = program.Subcommand("study", "Rerun a paper's experiments",
                                           "potluck study dma ml-latest-small");
  AddStudyCagr(study);
  AddStudyDma(study);
}

}  // namespace potluck
