#include "cli/command.h"

#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstddef>
#include <fstream>
#include <iostream>
#include <optional>
#include <sstream>
#include <type_traits>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace potluck {
namespace {

constexpr int kFailure = 1;
constexpr int kWrongCall = 2;
constexpr int kNotActivated = 3;

// Exit statuses travel as status payloads: a bad table is INVALID_ARGUMENT too, but no wrong call.
constexpr const char* kWrongCallTag = "potluck/wrong-call";
constexpr const char* kNotActivatedTag = "potluck/not-activated";

absl::Status Tagged(absl::Status status, const char* tag) {
  status.SetPayload(tag, absl::Cord());
  return status;
}

int ExitStatusOf(const absl::Status& failure) {
  if (failure.GetPayload(kWrongCallTag)) return kWrongCall;
  return failure.GetPayload(kNotActivatedTag) ? kNotActivated : kFailure;
}

// CLI11 would read "[a,b]" as a list, unless something follows the bracket.
std::string Shielded(std::string argument) {
  if (argument.starts_with('[') && argument.ends_with(']')) argument.push_back('\0');
  return argument;
}

std::string Unshielded(std::string argument) {
  if (argument.ends_with('\0')) argument.pop_back();
  return argument;
}

// Gives the option `name` its `values`, unless it has some already.
void FillIn(CLI::App& app, const std::string& source, const std::string& name,
            const std::vector<std::string>& values) {
  CLI::Option* option = app.get_option_no_throw("--" + name);
  if (option == nullptr || name == "help") throw CLI::ValidationError(source, "no such setting");
  if (option->count() > 0) return;
  try {
    option->add_result(values)->run_callback();
  } catch (const CLI::ParseError& error) {
    throw CLI::ValidationError(source, error.what());
  }
}

void FillInSettings(CLI::App& app, const std::string& prefix) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::pair<std::string, std::string> variable =
        absl::StrSplit(*entry, absl::MaxSplits('=', 1));
    if (!variable.first.starts_with(prefix)) continue;
    std::string name = absl::AsciiStrToLower(variable.first.substr(prefix.size()));
    std::ranges::replace(name, '_', '-');
    FillIn(app, variable.first, name, {variable.second});
  }
  const CLI::Option* file = app.get_option("--config");
  if (file->count() == 0) return;
  const auto path = file->as<std::string>();
  for (const CLI::ConfigItem& item : CLI::ConfigTOML().from_file(path)) {
    FillIn(app, path + ": " + item.fullname(), item.fullname(), item.inputs);
  }
}

}  // namespace

OptionRules& OptionRules::Required() {
  option_->required();
  return *this;
}

OptionRules& OptionRules::InRange(double lowest, double highest) {
  const auto check = [lowest, highest](const std::string& text) {
    double value = 0;
    if (CLI::detail::lexical_cast(text, value) && value >= lowest && value <= highest) {
      return std::string();
    }
    return absl::StrCat(text, " is not a number from ", lowest, " to ", highest);
  };
  option_->check(check);
  return *this;
}

OptionRules& OptionRules::OneOf(const std::vector<std::string>& choices) {
  option_->check(CLI::IsMember(choices));
  return *this;
}

OptionRules& OptionRules::Excludes(const std::string& other_option) {
  option_->excludes(other_option);
  return *this;
}

OptionRules& OptionRules::Needs(const std::string& other_option) {
  option_->needs(other_option);
  return *this;
}

OptionRules& OptionRules::ReadFromFile() {
  option_->type_name("FILE")->transform([](const std::string& path) {
    std::ostringstream contents;
    if (contents << std::ifstream(path).rdbuf()) return contents.str();
    throw CLI::ValidationError(path + " is missing, unreadable or empty");
  });
  return *this;
}

OptionRules& OptionRules::Named(const std::string& placeholder) {
  option_->type_name(placeholder);
  return *this;
}

Command Command::Subcommand(const std::string& name, const std::string& summary,
                            const std::string& example) {
  app_->require_subcommand(1);
  return {app_->add_subcommand(name, summary)->footer("Example:\n  " + example), chosen_};
}

template <typename T>
OptionRules Command::Option(const std::string& name, T& value, const std::string& help) {
  CLI::Option* option = app_->add_option(name, value, help)->transform(Unshielded);
  if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    option->capture_default_str();
  }
  if constexpr (std::is_same_v<T, std::string>) {
    // An unset shell variable must not pass for a flag that was left out, such as --tokens.
    option->check([](const std::string& text) { return text.empty() ? "must not be empty" : ""; });
  }
  if constexpr (std::is_same_v<T, std::vector<std::string>>) {
    // A repeatable flag takes one value each time, so it cannot swallow positional arguments.
    if (option->nonpositional()) option->allow_extra_args(false);
  }
  return OptionRules(option);
}

template OptionRules Command::Option(const std::string&, int&, const std::string&);
template OptionRules Command::Option(const std::string&, std::size_t&, const std::string&);
template OptionRules Command::Option(const std::string&, float&, const std::string&);
template OptionRules Command::Option(const std::string&, double&, const std::string&);
template OptionRules Command::Option(const std::string&, std::string&, const std::string&);
template OptionRules Command::Option(const std::string&, std::optional<std::size_t>&,
                                     const std::string&);
template OptionRules Command::Option(const std::string&, std::optional<float>&, const std::string&);
template OptionRules Command::Option(const std::string&, std::optional<std::string>&,
                                     const std::string&);
template OptionRules Command::Option(const std::string&, std::vector<std::string>&,
                                     const std::string&);

OptionRules Command::Flag(const std::string& name, bool& value, const std::string& help) {
  return OptionRules(app_->add_flag(name, value, help));
}

void Command::TakesSettings(const std::string& prefix) {
  app_->add_option("--config")
      ->description(absl::StrCat("Lines of `name = value` for any of these; variables such as ",
                                 prefix, "STORE come first"))
      ->check(CLI::ExistingFile.description(""))
      ->type_name("FILE");
  app_->parse_complete_callback([app = app_, prefix] { FillInSettings(*app, prefix); });
}

void Command::SetAction(Action action) {
  app_->callback([chosen = chosen_, action = std::move(action)] { *chosen = action; });
}

absl::Status WrongCall(const std::string& message) {
  return Tagged(absl::InvalidArgumentError(message), kWrongCallTag);
}

absl::Status NotActivated(const std::string& reason) {
  return Tagged(absl::FailedPreconditionError(reason), kNotActivatedTag);
}

int RunCommandLine(int argc, const char* const* argv, const std::function<void(Command)>& declare) {
  CLI::App app("Recommends to groups formed on the spot.", "potluck");
  app.footer("Example:\n  potluck train DATA --store store && potluck serve --store store");
  app.set_version_flag("--version", POTLUCK_VERSION);
  Command::Action chosen;
  declare(Command(&app, &chosen));
  std::vector<std::string> last_first;
  for (int index = argc - 1; index > 0; --index) last_first.push_back(Shielded(argv[index]));
  try {
    app.parse(std::move(last_first));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kWrongCall;
  }
  absl::Status status = chosen();
  if (!std::cout.flush()) status.Update(absl::InternalError("cannot write to standard output"));
  if (status.ok()) return 0;
  std::cerr << "potluck: " << status.message() << '\n';
  return ExitStatusOf(status);
}

}  // namespace potluck
