add_library(potluck_dma_study
  cosine_kmeans.cc
  dma_baselines.cc
  dma_metrics.cc
  dma_study.cc
  dma_trial.cc
  group_mining.cc
  nmf.cc)
target_link_libraries(potluck_dma_study PUBLIC potluck_train PRIVATE potluck_numerics)

add_library(potluck_cagr_study cagr_protocol.cc cagr_rivals.cc cagr_study.cc sigr.cc)
target_link_libraries(potluck_cagr_study PUBLIC potluck_train PRIVATE TBB::tbb)
