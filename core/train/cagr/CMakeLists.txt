add_library(potluck_cagr
  attention_pooling.cc
  backward.cc
  batch.cc
  batch_sampler.cc
  centrality.cc
  choice_graph.cc
  convolution.cc
  losses.cc
  negatives.cc
  network.cc
  optimiser.cc
  options.cc
  plan.cc
  receptive_fields.cc
  trainer.cc
  validation.cc)
target_link_libraries(potluck_cagr PUBLIC potluck_model PRIVATE TBB::tbb)
