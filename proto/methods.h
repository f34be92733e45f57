// The API's methods, as the .proto files declare them.

#pragma once

#include <string>
#include <vector>

#include "google/protobuf/descriptor.h"
#include "potluck/v1/admin.pb.h"
#include "potluck/v1/recommender.pb.h"

namespace potluck {

using ApiMethod = google::protobuf::MethodDescriptor;

// Of both services.
inline std::vector<const ApiMethod*> ApiMethods() {
  std::vector<const ApiMethod*> methods;
  for (const auto* file : {v1::Event::descriptor()->file(), v1::Version::descriptor()->file()}) {
    for (int index = 0; index < file->service(0)->method_count(); ++index) {
      methods.push_back(file->service(0)->method(index));
    }
  }
  return methods;
}

// Each method has a request type of its own. Null if `request` is not one.
inline const ApiMethod* MethodTaking(const google::protobuf::Descriptor* request) {
  for (const ApiMethod* method : ApiMethods()) {
    if (method->input_type() == request) return method;
  }
  return nullptr;
}

// Such as "/potluck.v1.Recommender/RecordEvents".
inline std::string PathOf(const ApiMethod& method) {
  return "/" + method.service()->full_name() + "/" + method.name();
}

}  // namespace potluck
