#include "server/lane.h"

#include <algorithm>
#include <stop_token>

namespace potluck {
namespace {

absl::Status Overloaded() {
  return absl::UnavailableError("the server is overloaded; try again after a pause");
}

}  // namespace

Lane::Lane(const LaneOptions& options)
    : options_(options), room_(options.most_waiting, options.most_waiting_bytes) {
  for (int worker = 0; options.own_threads && worker < options.workers; ++worker) {
    threads_.emplace_back([this](const std::stop_token& stop) {
      std::unique_lock lock(mutex_);
      while (arrival_.wait(lock, stop, [this] { return room_.size() > 0; })) Drain(lock);
    });
  }
}

void Lane::Submit(Job& job) {
  std::unique_lock lock(mutex_);
  if (!options_.own_threads && borrowed_ < options_.workers) {
    ++borrowed_;
    lock.unlock();
    RunOrRefuse(job, /*others_wait=*/false);
    lock.lock();
    Drain(lock);
    --borrowed_;
    return;
  }
  const std::vector<Job*> shed = room_.Add({&job, job.Caller(), job.Bytes()});
  lock.unlock();
  arrival_.notify_one();
  for (Job* one : shed) one->Refuse(Overloaded());
}

std::size_t Lane::waiting() const {
  const std::lock_guard lock(mutex_);
  return room_.size();
}

void Lane::Drain(std::unique_lock<std::mutex>& lock) {
  while (room_.size() > 0) {
    const Waiting next = room_.Take();
    const bool others_wait = room_.size() > 0;
    lock.unlock();
    const auto start = std::chrono::steady_clock::now();
    RunOrRefuse(*next.job, others_wait);
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    lock.lock();
    room_.Charge(next.caller, spent.count());
  }
}

void Lane::RunOrRefuse(Job& job, bool others_wait) const {
  const std::chrono::duration<double> left = job.deadline() - Deadline::clock::now();
  if (left.count() <= 0) {
    job.Refuse(absl::DeadlineExceededError("the deadline passed before a worker was free"));
  } else if (others_wait && job.Age() > std::min(options_.patience, left)) {
    job.Refuse(Overloaded());
  } else {
    job.Run();
  }
}

}  // namespace potluck
