// Admission: runs a bounded number of calls at once, lets a bounded number wait, and sheds the
// rest.

#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/status.h"
#include "core/search/top_n.h"
#include "server/waiting_room.h"

namespace potluck {

// A call to be answered. A lane calls either Run or Refuse, once, and then forgets it.
class Job {
 public:
  virtual ~Job() = default;

  virtual void Run() = 0;
  virtual void Refuse(const absl::Status& reason) = 0;

  virtual std::string Caller() const = 0;
  virtual std::size_t Bytes() const = 0;
  virtual Deadline deadline() const = 0;
  virtual std::chrono::duration<double> Age() const = 0;
};

// Whether the thread that submits a job may run it, if a worker's place is free. That spares a
// hand-over to one of the lane's own threads.
enum class Lending { kNone, kForThisJob, kWhileOthersWait };

struct LaneOptions {
  int workers = 1;
  // A job that has waited longer, or for half the time that its caller allowed, gives way to
  // others.
  std::chrono::duration<double> patience{10};
  std::size_t most_waiting = 4'096;
  std::size_t most_waiting_bytes = std::size_t{256} << 20;
};

// Safe to call from many threads. Every job must have ended before it is destroyed.
class Lane {
 public:
  explicit Lane(const LaneOptions& options);

  // A job that is shed is refused with UNAVAILABLE, and one that is too late with
  // DEADLINE_EXCEEDED.
  void Submit(Job& job, Lending lending);

  std::size_t waiting() const;
  // How long the last job to be taken up had waited; zero if no other was waiting.
  std::chrono::duration<double> delay() const { return delay_; }
  std::uint64_t shed() const { return shed_; }

 private:
  // Until nobody waits.
  void Drain(std::unique_lock<std::mutex>& lock);
  void RunOrRefuse(Job& job, bool others_wait);
  void Shed(Job& job);

  LaneOptions options_;
  mutable std::mutex mutex_;
  std::condition_variable_any arrival_;
  WaitingRoom room_;
  int working_ = 0;
  std::atomic<std::chrono::duration<double>> delay_{};
  std::atomic<std::uint64_t> shed_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace potluck
