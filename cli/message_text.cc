#include "cli/message_text.h"

#include <google/protobuf/stubs/logging.h>
#include <google/protobuf/util/json_util.h>

#include <cerrno>
#include <fstream>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "cli/command.h"
#include "core/data/status.h"
#include "storage/tables/table_options.h"
#include "storage/tables/text.h"
#include "storage/tables/time_spelling.h"

namespace potluck {

namespace protobuf = google::protobuf;

// Protobuf checks text only when it parses.
bool HasOnlyUtf8(const protobuf::Message& message) {
  const protobuf::LogSilencer silencer;
  return std::unique_ptr<protobuf::Message>(message.New())
      ->ParseFromString(message.SerializeAsString());
}

absl::StatusOr<protobuf::Timestamp> TimeFlag(const std::string& text) {
  const auto [time, month_first] = ReadTime(text == "now" ? absl::StrCat(CurrentTime()) : text);
  if (time == kNoTime || time != month_first) {
    return WrongCall(absl::StrCat("--time: ", Quoted(text),
                                  " is not like 2024-03-01, 2024-03-01T19:30:00Z or now"));
  }
  protobuf::Timestamp moment;
  moment.set_seconds(time);
  return moment;
}

absl::Status ReadJsonLines(const std::string& file, protobuf::Message& message,
                           const std::function<absl::Status(std::size_t line)>& consume) {
  std::ifstream stream(file == "-" ? "/dev/stdin" : file);
  std::string text;
  for (std::size_t line = 1; std::getline(stream, text); ++line) {
    if (absl::StripAsciiWhitespace(text).empty()) continue;
    message.Clear();
    if (const auto fault = protobuf::util::JsonStringToMessage(text, &message); !fault.ok()) {
      return absl::InvalidArgumentError(
          Printable(absl::StrCat(file, ":", line, ": not a ", message.GetTypeName(),
                                 " in JSON: ", fault.message().as_string())));
    }
    POTLUCK_RETURN_IF_ERROR(consume(line));
  }
  return stream.eof() ? absl::OkStatus()
                      : absl::ErrnoToStatus(errno, "cannot read " + Printable(file));
}

}  // namespace potluck
