// RocksDB's sharded LRU cache, with types.

#pragma once

#include <rocksdb/cache.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

namespace potluck {

struct CacheTally {
  std::atomic<std::uint64_t> hits = 0;
  std::atomic<std::uint64_t> misses = 0;
};

// Over every version that the process has served, since each has caches of its own.
inline CacheTally trained_member_lookups;
inline CacheTally live_member_lookups;

// Safe to call from many threads. Values are copied out, so they should be small handles.
template <typename Value>
class LruCache {
 public:
  LruCache(std::size_t bytes, CacheTally& tally)
      : cache_(rocksdb::NewLRUCache(bytes)), tally_(tally) {}

  std::optional<Value> Find(std::string_view key) {
    rocksdb::Cache::Handle* entry = cache_->Lookup(key);
    ++(entry != nullptr ? tally_.hits : tally_.misses);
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
  CacheTally& tally_;
};

}  // namespace potluck
