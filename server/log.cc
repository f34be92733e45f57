#include "server/log.h"

#include <google/protobuf/stubs/logging.h>
#include <grpc/support/log.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <memory>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

thread_local std::string thread_fields;

class MessageAndFields final : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& entry, const std::tm& /*time*/,
              spdlog::memory_buf_t& line) override {
    line.append(JsonQuoted({entry.payload.data(), entry.payload.size()}) + thread_fields);
  }

  std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<MessageAndFields>();
  }
};

}  // namespace

std::string JsonQuoted(std::string_view text) {
  return absl::StrCat("\"", absl::StrReplaceAll(Printable(text), {{"\\", "\\\\"}, {"\"", "\\\""}}),
                      "\"");
}

void StartJsonLog(const std::string& level) {
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<MessageAndFields>('*').set_pattern(
      R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%*})");
  spdlog::set_default_logger(spdlog::stderr_logger_mt("serve"));
  spdlog::set_formatter(std::move(formatter));
  spdlog::set_level(spdlog::level::from_str(level));
  // Any caller can make these speak, with a failed handshake or a malformed request.
  gpr_set_log_function([](gpr_log_func_args* entry) { spdlog::debug("gRPC: {}", entry->message); });
  google::protobuf::SetLogHandler(
      [](google::protobuf::LogLevel, const char*, int, const std::string& message) {
        spdlog::debug("protobuf: {}", message);
      });
}

LogFields::LogFields(std::initializer_list<std::pair<const char*, std::string_view>> fields)
    : former_size_(thread_fields.size()) {
  for (const auto& [name, value] : fields) {
    if (!value.empty()) absl::StrAppend(&thread_fields, ",\"", name, "\":", JsonQuoted(value));
  }
}

LogFields::~LogFields() { thread_fields.resize(former_size_); }

}  // namespace potluck
