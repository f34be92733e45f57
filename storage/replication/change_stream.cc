#include "storage/replication/change_stream.h"

#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/data/status.h"
#include "storage/replication/nats_connection.h"

namespace potluck {
namespace {

using Context = NatsPointer<jsCtx, jsCtx_Destroy>;
using StreamInfo = NatsPointer<jsStreamInfo, jsStreamInfo_Destroy>;
using Message = NatsPointer<natsMsg, natsMsg_Destroy>;

constexpr const char* kFormatHeader = "Potluck-Format";
constexpr const char* kFormat = "1";
constexpr const char* kTagHeader = "Potluck-Tag";
constexpr std::size_t kHeaderBytes = 256;
constexpr int kMostSubscriptions = 30;

constexpr std::int64_t Nanoseconds(std::chrono::nanoseconds span) { return span.count(); }

std::string LeaderOf(const jsClusterInfo* cluster) {
  return cluster != nullptr && cluster->Leader != nullptr ? cluster->Leader : "";
}

absl::StatusOr<LoggedChange> Decode(natsMsg& message) {
  jsMsgMetaData* found = nullptr;
  POTLUCK_RETURN_IF_ERROR(NatsStatus(natsMsg_GetMetaData(&found, &message), "read"));
  const NatsPointer<jsMsgMetaData, jsMsgMetaData_Destroy> facts(found);
  LoggedChange logged{.newer = facts->NumPending};
  logged.position.set_sequence(facts->Sequence.Stream);
  logged.position.set_time_nanos(facts->Timestamp);

  const char* header = nullptr;
  if (natsMsgHeader_Get(&message, kFormatHeader, &header) != NATS_OK) return logged;
  if (header != std::string_view(kFormat) ||
      !logged.change.ParseFromArray(natsMsg_GetData(&message), natsMsg_GetDataLength(&message))) {
    return absl::FailedPreconditionError(
        absl::StrCat("the event log: this release cannot read message ", facts->Sequence.Stream,
                     "; upgrade Potluck"));
  }
  if (natsMsgHeader_Get(&message, kTagHeader, &header) == NATS_OK) logged.tag = header;
  return logged;
}

class JetStream final : public ChangeStream {
 public:
  JetStream(const std::string& name, NatsConnection connection, Context context)
      : name_(name),
        subject_(name + ".changes"),
        connection_(std::move(connection)),
        context_(std::move(context)) {}

  // Closing first keeps the subscription from saying goodbye to a server that may not answer.
  ~JetStream() override { natsConnection_Close(connection_.get()); }

  absl::StatusOr<StreamExtent> Extent() const override {
    POTLUCK_ASSIGN_OR_RETURN(const StreamInfo info, Info());
    const jsStreamConfig& config = *info->Config;
    if (config.Storage != js_FileStorage || config.Retention != js_LimitsPolicy || config.NoAck ||
        config.SubjectsLen != 1 || config.Subjects[0] != subject_) {
      return absl::FailedPreconditionError(absl::StrCat(
          "the event log: stream ", name_, " must have file storage, retention by limits, ",
          "acknowledgements, and the one subject ", subject_));
    }
    const jsStreamState& state = info->State;
    return StreamExtent{state.Msgs > 0 ? state.FirstSeq : state.LastSeq + 1, state.LastSeq};
  }

  absl::Status Ensure() const override {
    if (const absl::Status state = Extent().status(); !absl::IsNotFound(state)) return state;
    const char* subject = subject_.c_str();
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = name_.c_str();
    config.Subjects = &subject;
    config.SubjectsLen = 1;
    config.Replicas = 3;
    jsErrCode code = JSBadRequestErr;
    natsStatus status = js_AddStream(nullptr, context_.get(), &config, nullptr, &code);
    if (code == JSStreamReplicasNotSupportedErr) {
      config.Replicas = 1;
      status = js_AddStream(nullptr, context_.get(), &config, nullptr, nullptr);
    }
    return NatsStatus(status, "create the stream");
  }

  absl::StatusOr<std::uint64_t> Append(const store::Change& change,
                                       const std::string& tag) const override {
    const std::string bytes = change.SerializeAsString();
    natsMsg* made = nullptr;
    natsStatus status = natsMsg_Create(&made, subject_.c_str(), nullptr, bytes.data(),
                                       static_cast<int>(bytes.size()));
    const Message message(made);
    if (status == NATS_OK) status = natsMsgHeader_Set(made, kFormatHeader, kFormat);
    if (status == NATS_OK) status = natsMsgHeader_Set(made, kTagHeader, tag.c_str());
    jsPubAck* given = nullptr;
    if (status == NATS_OK) status = js_PublishMsg(&given, context_.get(), made, nullptr, nullptr);
    POTLUCK_RETURN_IF_ERROR(NatsStatus(status, "write"));
    return NatsPointer<jsPubAck, jsPubAck_Destroy>(given)->Sequence;
  }

  std::size_t most_bytes() const override {
    const std::size_t payload = natsConnection_GetMaxPayload(connection_.get());
    return payload - std::min(payload, kHeaderBytes);
  }

  absl::StatusOr<std::optional<v1::LogPosition>> Find(std::uint64_t sequence) const override {
    natsMsg* found = nullptr;
    const natsStatus status =
        js_GetMsg(&found, context_.get(), name_.c_str(), sequence, nullptr, nullptr);
    if (status == NATS_NOT_FOUND) return std::nullopt;
    POTLUCK_RETURN_IF_ERROR(NatsStatus(status, "read"));
    v1::LogPosition position;
    position.set_sequence(sequence);
    position.set_time_nanos(natsMsg_GetTime(Message(found).get()));
    return position;
  }

  absl::Status CheckContinues(const v1::LogPosition& position,
                              const std::string& owner) const override {
    POTLUCK_ASSIGN_OR_RETURN(const StreamExtent extent, Extent());
    if (position.sequence() == 0) return absl::OkStatus();
    if (position.sequence() <= extent.last) {
      POTLUCK_ASSIGN_OR_RETURN(const auto held, Find(position.sequence()));
      if (!held || held->time_nanos() == position.time_nanos()) return absl::OkStatus();
    }
    return absl::FailedPreconditionError(
        absl::StrCat("the event log: stream ", name_, " lacks message ", position.sequence(),
                     " of ", owner, ", so it is another stream or has lost data"));
  }

  absl::Status DropBefore(std::uint64_t sequence) const override {
    jsOptions options;
    jsOptions_Init(&options);
    options.Stream.Purge.Sequence = sequence;
    return NatsStatus(js_PurgeStream(context_.get(), name_.c_str(), &options, nullptr), "trim");
  }

  // NATS puts each reader on any copy of the stream, and offers no choice but to ask again.
  absl::Status StartReading(std::uint64_t sequence) override {
    for (int attempt = 0; attempt < kMostSubscriptions; ++attempt) {
      POTLUCK_RETURN_IF_ERROR(Subscribe(sequence));
      POTLUCK_ASSIGN_OR_RETURN(host_, ReaderHost());
      POTLUCK_ASSIGN_OR_RETURN(const bool at_leader, ReadsFromLeader());
      if (at_leader) return absl::OkStatus();
      natsSubscription_Unsubscribe(subscription_.get());
    }
    return absl::UnavailableError("the event log: cannot read from the stream's leader");
  }

  absl::StatusOr<bool> ReadsFromLeader() const override {
    POTLUCK_ASSIGN_OR_RETURN(const StreamInfo info, Info());
    return info->Config->Replicas <= 1 || LeaderOf(info->Cluster) == host_;
  }

  absl::StatusOr<std::optional<LoggedChange>> Read(std::chrono::milliseconds wait) override {
    natsMsg* next = nullptr;
    const natsStatus status = natsSubscription_NextMsg(&next, subscription_.get(), wait.count());
    if (status == NATS_TIMEOUT) return std::nullopt;
    POTLUCK_RETURN_IF_ERROR(NatsStatus(status, "read"));
    return Decode(*Message(next));
  }

 private:
  absl::StatusOr<StreamInfo> Info() const {
    jsStreamInfo* found = nullptr;
    const natsStatus status =
        js_GetStreamInfo(&found, context_.get(), name_.c_str(), nullptr, nullptr);
    if (status == NATS_NOT_FOUND) return absl::NotFoundError("the event log: no stream " + name_);
    POTLUCK_RETURN_IF_ERROR(NatsStatus(status, "reach the stream"));
    return StreamInfo(found);
  }

  // The position is the replica's to keep, so NATS needs no acknowledgements and no lasting state.
  absl::Status Subscribe(std::uint64_t sequence) {
    jsSubOptions options;
    jsSubOptions_Init(&options);
    options.Stream = name_.c_str();
    jsConsumerConfig& config = options.Config;
    config.DeliverPolicy = js_DeliverByStartSequence;
    config.OptStartSeq = sequence;
    config.AckPolicy = js_AckNone;
    config.FlowControl = true;
    config.Heartbeat = Nanoseconds(std::chrono::seconds(1));
    config.Replicas = 1;
    config.MemoryStorage = true;
    natsSubscription* made = nullptr;
    POTLUCK_RETURN_IF_ERROR(NatsStatus(
        js_SubscribeSync(&made, context_.get(), subject_.c_str(), nullptr, &options, nullptr),
        "subscribe"));
    subscription_.reset(made);
    // Flow control bounds the bytes, which may be more messages than the library would keep.
    return NatsStatus(natsSubscription_SetPendingLimits(made, -1, -1), "subscribe");
  }

  absl::StatusOr<std::string> ReaderHost() const {
    jsConsumerInfo* found = nullptr;
    POTLUCK_RETURN_IF_ERROR(
        NatsStatus(natsSubscription_GetConsumerInfo(&found, subscription_.get(), nullptr, nullptr),
                   "subscribe"));
    return LeaderOf(NatsPointer<jsConsumerInfo, jsConsumerInfo_Destroy>(found)->Cluster);
  }

  std::string name_;
  std::string subject_;
  NatsConnection connection_;
  Context context_;
  NatsPointer<natsSubscription, natsSubscription_Destroy> subscription_;
  std::string host_;  // The server that feeds `subscription_`.
};

}  // namespace

absl::StatusOr<std::unique_ptr<ChangeStream>> ChangeStream::Connect(const StreamOptions& options) {
  POTLUCK_ASSIGN_OR_RETURN(NatsConnection connection, ConnectToNats(options));
  jsOptions settings;
  jsOptions_Init(&settings);
  settings.Wait = kNatsTimeout.count();
  jsCtx* context = nullptr;
  POTLUCK_RETURN_IF_ERROR(
      NatsStatus(natsConnection_JetStream(&context, connection.get(), &settings), "connect"));
  return std::make_unique<JetStream>(options.name, std::move(connection), Context(context));
}

}  // namespace potluck
