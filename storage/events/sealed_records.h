// Messages in files, each after a line that gives its size and checksum.

#pragma once

#include <iosfwd>
#include <string>

#include "google/protobuf/message_lite.h"

namespace potluck {

std::string Sealed(const google::protobuf::MessageLite& record);

// Reads the next record. Returns false if it is missing, cut short or altered.
bool ReadSealed(std::istream& file, google::protobuf::MessageLite& record);

}  // namespace potluck
