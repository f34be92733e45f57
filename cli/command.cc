#include "cli/command.h"

#include <CLI/CLI.hpp>
#include <cstddef>
#include <iostream>
#include <optional>
#include <type_traits>
#include <utility>

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"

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
  CLI::Option* option = app_->add_option(name, value, help);
  if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    option->capture_default_str();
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
template OptionRules Command::Option(const std::string&, std::vector<std::string>&,
                                     const std::string&);

OptionRules Command::Flag(const std::string& name, bool& value, const std::string& help) {
  return OptionRules(app_->add_flag(name, value, help));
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
  app.set_version_flag("--version", POTLUCK_VERSION);
  Command::Action chosen;
  declare(Command(&app, &chosen));
  try {
    app.parse(argc, argv);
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
