// RocksDB's sharded LRU cache, with types.

#pragma once

#include <rocksdb/cache.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

namespace potluck {

// Safe to call from many threads. Values are copied out, so they should be small handles.
template <typename Value>
class LruCache {
 public:
  explicit LruCache(std::size_t bytes) : cache_(rocksdb::NewLRUCache(bytes)) {}

  std::optional<Value> Find(std::string_view key) {
    rocksdb::Cache::Handle* entry = cache_->Lookup(key);
    if (entry == nullptr) return std::nullopt;
    Value value = *static_cast<const Value*>(cache_->Value(entry));
    cache_->Release(entry);
    return value;
  }

  // `bytes` is the memory that `value` keeps alive.
  void Put(std::string_view key, Value value, std::size_t bytes) {
    const auto erase = [](const rocksdb::Slice& /*key*/, void* erased) {
      delete static_cast<Value*>(erased);
    };
    // The cache owns the value even if it has no room for it.
    cache_->Insert(key, new Value(std::move(value)), sizeof(Value) + bytes, erase)
        .PermitUncheckedError();
  }

 private:
  std::shared_ptr<rocksdb::Cache> cache_;
};

}  // namespace potluck
