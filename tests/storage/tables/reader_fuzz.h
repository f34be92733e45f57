// Reads arbitrary bytes as a data set, and aborts if the reader breaks a promise.

#pragma once

#include <cstddef>
#include <cstdint>

// The first byte chooses the options. The rest is up to five tables, with \x1e between them.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
