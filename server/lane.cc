#include "server/lane.h"

#include <algorithm>
#include <stop_token>

namespace potluck {

Lane::Lane(const LaneOptions& options)
    : options_(options), room_(options.most_waiting, options.most_waiting_bytes) {
  for (int worker = 0; worker < options.workers; ++worker) {
    threads_.emplace_back([this](const std::stop_token& stop) {
      std::unique_lock lock(mutex_);
      const auto has_work = [this] { return room_.size() > 0 && working_ < options_.workers; };
      while (arrival_.wait(lock, stop, has_work)) {
        ++working_;
        Drain(lock);
        --working_;
      }
    });
  }
}

void Lane::Submit(Job& job, Lending lending) {
  std::unique_lock lock(mutex_);
  std::vector<Job*> turned_away;
  if (lending != Lending::kNone && working_ < options_.workers && room_.size() == 0) {
    ++working_;
    lock.unlock();
    RunOrRefuse(job, /*others_wait=*/false);
    lock.lock();
    if (lending == Lending::kWhileOthersWait) Drain(lock);
    --working_;
  } else {
    turned_away = room_.Add({&job, job.Caller(), job.Bytes()});
  }
  const bool needs_worker = room_.size() > 0 && working_ < options_.workers;
  lock.unlock();
  if (needs_worker) arrival_.notify_one();
  for (Job* one : turned_away) Shed(*one);
}

std::size_t Lane::waiting() const {
  const std::lock_guard lock(mutex_);
  return room_.size();
}

void Lane::Drain(std::unique_lock<std::mutex>& lock) {
  while (room_.size() > 0) {
    const Waiting next = room_.Take();
    const bool others_wait = room_.size() > 0;
    delay_ = others_wait ? next.job->Age() : std::chrono::duration<double>::zero();
    lock.unlock();
    const auto start = std::chrono::steady_clock::now();
    RunOrRefuse(*next.job, others_wait);
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    lock.lock();
    room_.Charge(next.caller, spent.count());
  }
}

void Lane::RunOrRefuse(Job& job, bool others_wait) {
  const std::chrono::duration<double> left = job.deadline() - Deadline::clock::now();
  if (left.count() <= 0) {
    job.Refuse(absl::DeadlineExceededError("the deadline passed before a worker was free"));
  } else if (others_wait && job.Age() > std::min(options_.patience, left)) {
    Shed(job);
  } else {
    job.Run();
  }
}

void Lane::Shed(Job& job) {
  ++shed_;
  job.Refuse(absl::UnavailableError("the server is overloaded; try again after a pause"));
}

}  // namespace potluck
