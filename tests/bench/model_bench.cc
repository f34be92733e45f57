// Searches and whole requests on a trained model, without a server.
//
//   model_bench STORE IDS [FOLDER [USERS]] [--benchmark_...]
//
// IDS has a user's id on each line. For the peers, FOLDER gets the items and the searches' queries,
// and the file USERS a query for each user alone, all as rows of raw floats.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "core/data/random.h"
#include "core/engine/rank.h"
#include "core/engine/recommend.h"
#include "core/model/kernels.h"
#include "core/model/names.h"
#include "storage/models/model_store.h"
#include "tests/bench/float_scan.h"

namespace potluck {
namespace {

using Request = v1::RecommendForGroupRequest;

constexpr std::size_t kRequests = 1024;  // Taken in turn, so that the caches cannot learn them.
constexpr std::size_t kBatch = 256;

struct Subject {
  ModelVersion version;
  std::vector<std::string> ids;

  const Model& model() const { return version.model; }

  std::vector<Request> Requests(std::size_t size) const {
    Random random(1);
    std::vector<Request> requests(kRequests);
    for (Request& request : requests) {
      for (std::size_t member = 0; member < size; ++member) {
        request.add_member_ids(ids[random.Below(ids.size())]);
      }
    }
    return requests;
  }

  // The default request's searches without their boosts, which no peer has. Boosts would raise the
  // floor early, so this is the harder case.
  std::vector<Search> DenseSearches() const {
    std::vector<Search> searches;
    for (const Request& request : Requests(5)) {
      searches.push_back(SearchFor(model(), MakePlan(model(), *version.members, request).value()));
      searches.back().queries[0].boosts.clear();
    }
    return searches;
  }
};

// The same scores as one inner product: the blocks that the default uses, then all biases summed.
class PlainVectors {
 public:
  PlainVectors(const ItemMatrix& items, const Query& typical) : items_(items), typical_(typical) {
    for (std::size_t column = 0; column < typical.factors.size(); ++column) {
      if (typical.factors[column] != 0) columns_.push_back(column);
    }
  }

  std::vector<float> Of(std::span<const float> factors, float last = 1) const {
    std::vector<float> vector;
    vector.reserve(columns_.size() + 1);
    for (const std::size_t column : columns_) vector.push_back(factors[column]);
    vector.push_back(last);
    return vector;
  }

  Matrix Items() const {
    const std::vector<float>& weights = typical_.bias_weights;
    const Matrix biases = Product({weights, 1, weights.size()}, items_.biases());
    Matrix plain(items_.size(), columns_.size() + 1);
    for (std::size_t item = 0; item < plain.rows(); ++item) {
      std::ranges::copy(Of(items_.factors().Row(item), biases.Row(0)[item]),
                        plain.Row(item).begin());
    }
    return plain;
  }

 private:
  const ItemMatrix& items_;
  Query typical_;
  std::vector<std::size_t> columns_;
};

void WriteFloats(std::span<const float> values, std::ostream& file) {
  file.write(reinterpret_cast<const char*>(values.data()),
             static_cast<std::streamsize>(values.size_bytes()));
}

void ExportVectors(const Subject& subject, const std::filesystem::path& folder,
                   const char* users_path) {
  const std::vector<Search> searches = subject.DenseSearches();
  const PlainVectors plain(subject.model().items, searches[0].queries[0]);
  std::ofstream items(folder / "items.f32");
  WriteFloats(plain.Items().values(), items);
  std::ofstream queries(folder / "queries.f32");
  for (const Search& search : searches) WriteFloats(plain.Of(search.queries[0].factors), queries);
  if (users_path == nullptr) return;
  std::ofstream users(users_path);
  for (const std::string& id : subject.ids) {
    Request request;
    request.add_member_ids(id);
    const Plan plan = MakePlan(subject.model(), *subject.version.members, request).value();
    WriteFloats(plain.Of(SearchFor(subject.model(), plan).queries[0].factors), users);
  }
}

void TopTen(benchmark::State& state, const Subject& subject) {
  const std::vector<Search> searches = subject.DenseSearches();
  const ItemSet all = ItemSet::All(subject.model().items.size());
  const auto batch = static_cast<std::size_t>(state.range());
  std::vector<SearchTask> tasks;
  tasks.reserve(searches.size());
  for (const Search& search : searches) tasks.push_back({&search, &all, 10});
  for (std::size_t first = 0; state.KeepRunningBatch(state.range()); first += batch) {
    benchmark::DoNotOptimize(
        TopNOfEach(subject.model().items, std::span(tasks).subspan(first % kRequests, batch)));
  }
}

void FloatScanTopTen(benchmark::State& state, const Subject& subject) {
  const ItemMatrix& items = subject.model().items;
  const std::vector<Search> searches = subject.DenseSearches();
  const PlainVectors plain(items, searches[0].queries[0]);
  const FloatScan scan(plain.Items());
  const auto top_ten = [&](const Search& search) {
    return scan.TopN(plain.Of(search.queries[0].factors), 10);
  };
  if (top_ten(searches[0]).back().item !=
      TopN(items, searches[0], ItemSet::All(items.size()), 10)->back().item) {
    state.SkipWithError("the float scan and TopN disagree");
  }
  for (std::size_t turn = 0; state.KeepRunning(); ++turn) {
    benchmark::DoNotOptimize(top_ten(searches[turn % kRequests]));
  }
}

void TimeRequests(benchmark::State& state, const Model& model, const MemberSource& members,
                  std::span<const Request> requests) {
  for (const Request& request : requests) {  // Fills the members' cache.
    if (const auto plan = MakePlan(model, members, request); !plan.ok()) {
      state.SkipWithError(std::string(plan.status().message()).c_str());
      return;
    }
  }
  for (std::size_t turn = 0; state.KeepRunning(); ++turn) {
    benchmark::DoNotOptimize(Recommend(model, members, requests[turn % requests.size()]));
  }
}

// Each member takes over the histories of others, up to 5,000 events.
void HeavyMembers(benchmark::State& state, const Subject& subject) {
  constexpr std::size_t kEvents = 5000;
  const std::vector<Request> requests = [&] {
    std::vector<Request> all = subject.Requests(5);
    all.resize(32);
    return all;
  }();
  const auto find = [&](std::string_view id) {
    const std::shared_ptr<const Member> found = subject.version.members->Find({&id, 1})->front();
    return found ? *found
                 : Member{.taste = std::vector<float>(subject.model().items.factors().columns())};
  };
  Random random(2);
  MemberTable members;
  for (const Request& request : requests) {
    for (const std::string& id : request.member_ids()) {
      Member member = find(id);
      History& history = member.history;
      while (history.size() < kEvents) {
        const History more = find(subject.ids[random.Below(subject.ids.size())]).history;
        history.append_range(more);
      }
      history.resize(kEvents);
      std::ranges::sort(history, {},
                        [](const Visit& one) { return std::pair(one.item, one.time); });
      members.Put(id, std::move(member));
    }
  }
  TimeRequests(state, subject.model(), members, requests);
}

void RegisterRequests(const Subject& subject) {
  const auto add = [&](const std::string& name, std::size_t size,
                       const std::function<void(Request&)>& change, std::size_t count = kRequests) {
    benchmark::RegisterBenchmark(("request/" + name).c_str(), [=, &subject](auto& state) {
      std::vector<Request> requests = subject.Requests(size);
      requests.resize(count);
      std::ranges::for_each(requests, change);
      TimeRequests(state, subject.model(), *subject.version.members, requests);
    });
  };
  const auto unchanged = [](Request& /*request*/) {};
  add("default", 5, unchanged);
  for (const std::size_t size : {2, 20, 50}) {
    add(std::to_string(size) + " members", size, unchanged);
  }
  for (const std::string& name : ShortNames<v1::Scorer>()) {
    add("scorer " + name, 5,
        [name](Request& request) { request.set_scorer(*FromShortName<v1::Scorer>(name)); });
  }
  for (const std::string& name : ShortNames<v1::Aggregation>()) {
    add("aggregation " + name, 5, [name](Request& request) {
      request.set_aggregation(*FromShortName<v1::Aggregation>(name));
      if (request.aggregation() != v1::AGGREGATION_WEIGHTED) return;
      (*request.mutable_weights())[request.member_ids(0)] = 2;
    });
  }
  add("unseen items", 5,
      [](Request& request) { request.set_seen_policy(v1::SEEN_POLICY_EXCLUDE_ANY); });
  const Catalogue& catalogue = subject.model().catalogue;
  // Fewer of these, since a server has a request in its cache from parsing it.
  add(
      "500 candidates", 5,
      [&catalogue, random = Random(3)](Request& request) mutable {
        while (request.candidates().item_ids_size() < 500) {
          request.mutable_candidates()->add_item_ids(
              catalogue.id(static_cast<ItemIndex>(random.Below(catalogue.size()))));
        }
      },
      kRequests / 32);
  add("one tag", 5, [&catalogue, random = Random(3)](Request& request) mutable {
    const auto& tags = catalogue.tags(static_cast<ItemIndex>(random.Below(catalogue.size())));
    if (!tags.empty()) request.mutable_tags()->add_all_of(tags.front());
  });
  benchmark::RegisterBenchmark("request/5,000 events each", HeavyMembers, std::cref(subject));
}

}  // namespace
}  // namespace potluck

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc < 3) {
    std::cerr << "Usage: model_bench STORE IDS [FOLDER [USERS]]\n";
    return 2;
  }
  auto version = potluck::ModelStore(argv[1]).OpenActive();
  if (!version.ok()) {
    std::cerr << version.status().message() << '\n';
    return 1;
  }
  potluck::Subject subject{*std::move(version)};
  std::ifstream ids(argv[2]);
  for (std::string id; std::getline(ids, id);) subject.ids.push_back(id);
  if (argc > 3) potluck::ExportVectors(subject, argv[3], argc > 4 ? argv[4] : nullptr);

  benchmark::RegisterBenchmark("top ten", potluck::TopTen, std::cref(subject))
      ->Arg(1)
      ->Arg(potluck::kBatch);
  benchmark::RegisterBenchmark("float scan", potluck::FloatScanTopTen, std::cref(subject));
  potluck::RegisterRequests(subject);
  benchmark::RunSpecifiedBenchmarks();
}
