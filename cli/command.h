// How a subcommand declares its flags. CLI11 does the parsing; it stays behind this header because
// it takes longer to compile than any subcommand.

#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace potluck {

// Further conditions on a declared option.
class OptionRules {
 public:
  explicit OptionRules(CLI::Option* option) : option_(option) {}

  OptionRules& Required();
  OptionRules& InRange(double lowest, double highest);
  OptionRules& OneOf(const std::vector<std::string>& choices);
  OptionRules& Excludes(const std::string& other_option);
  OptionRules& Needs(const std::string& other_option);
  // The argument names a small file, and the value is its contents.
  OptionRules& ReadFromFile();
  // What the help calls the value, such as "DIR".
  OptionRules& Named(const std::string& placeholder);

 private:
  CLI::Option* option_;
};

class Command {
 public:
  // What the command does once its flags are parsed.
  using Action = std::function<absl::Status()>;

  // `chosen` receives the action of the subcommand that the command line names.
  Command(CLI::App* app, Action* chosen) : app_(app), chosen_(chosen) {}

  // `example` is a whole command line, shown at the end of the help.
  Command Subcommand(const std::string& name, const std::string& summary,
                     const std::string& example);

  // Declares "--name" or, without dashes, a positional argument. `value` holds the default and
  // must outlive the parse. command.cc lists the supported types.
  template <typename T>
  OptionRules Option(const std::string& name, T& value, const std::string& help);

  OptionRules Flag(const std::string& name, bool& value, const std::string& help);

  // Adds --config FILE. An option that the command line leaves out is then taken from the variable
  // named `prefix` and its name in capitals, or else from that file. An unknown name in either is
  // an error. Rules between options, and Required, see only the command line.
  void TakesSettings(const std::string& prefix);

  // Makes this command call `run`, and returns the arguments for its options to fill.
  template <typename Arguments>
  Arguments& Runs(absl::Status (*run)(const Arguments&)) {
    auto arguments = std::make_shared<Arguments>();
    SetAction([arguments, run] { return run(*arguments); });
    return *arguments;
  }

 private:
  void SetAction(Action action);

  CLI::App* app_;
  Action* chosen_;
};

// A failure that is the caller's wrong use of the command line: exit status 2.
absl::Status WrongCall(const std::string& message);

// A model that was stored but is not good enough to activate: exit status 3.
absl::Status NotActivated(const std::string& reason);

// Parses the command line for the subcommands that `declare` adds, runs the chosen one, reports
// any failure on standard error, and returns the exit status.
int RunCommandLine(int argc, const char* const* argv, const std::function<void(Command)>& declare);

}  // namespace potluck
