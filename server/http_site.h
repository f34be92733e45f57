// What the HTTP address serves: the API as JSON, metrics, health, and a page to try it on.

#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>

#include "server/dispatcher.h"

namespace httplib {
struct Request;
struct Response;
}  // namespace httplib

namespace potluck {

inline constexpr std::size_t kMaxHttpBodyBytes = 4 << 20;

// Both are called from many threads.
struct HttpPages {
  std::function<std::string()> metrics;
  std::function<bool()> ready;
};

bool HasBody(const httplib::Request& request);

// Safe to call from many threads.
class HttpSite {
 public:
  HttpSite(Dispatcher& dispatcher, HttpPages pages);

  // Answers everything but an API call that may go ahead, for which it returns false. With
  // `crowded`, none may.
  bool AnswerFromHeaders(const httplib::Request& request, bool crowded,
                         httplib::Response& response) const;

  // Answers such a call, once its body is read.
  void AnswerCall(const httplib::Request& request, httplib::Response& response) const;

 private:
  absl::Status CheckNotCrossSite(const httplib::Request& request) const;
  void AnswerPage(const httplib::Request& request, httplib::Response& response) const;

  Dispatcher& dispatcher_;
  HttpPages pages_;
  std::map<std::string, const Route*> routes_;  // By path.
};

}  // namespace potluck
