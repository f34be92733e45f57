add_library(potluck_timesvd
  descent.cc
  parameters.cc
  rating_table.cc
  trainer.cc)
target_link_libraries(potluck_timesvd PUBLIC potluck_model PRIVATE potluck_numerics)
