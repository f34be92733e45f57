add_library(potluck_data
  catalogue.cc
  dataset.cc
  derive_outings.cc
  history.cc
  sample.cc
  sample_names.cc
  split.cc
  training_set.cc)
target_link_libraries(potluck_data PUBLIC absl::flat_hash_map absl::statusor absl::strings)

# For files that include eigen_view.h. TBB already spreads the work over the cores.
add_library(potluck_numerics INTERFACE)
target_link_libraries(potluck_numerics INTERFACE Eigen3::Eigen TBB::tbb)
target_compile_definitions(potluck_numerics INTERFACE EIGEN_DONT_PARALLELIZE)
