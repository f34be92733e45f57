// What the gRPC completion queue hands back when an operation ends.

#pragma once

namespace potluck {

class QueueTag {
 public:
  virtual ~QueueTag() = default;

  // May delete the tag.
  virtual void Proceed(bool succeeded) = 0;
};

}  // namespace potluck
