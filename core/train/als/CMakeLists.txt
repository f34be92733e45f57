add_library(potluck_als row_solver.cc trainer.cc)
target_link_libraries(potluck_als
  PUBLIC potluck_data
  PRIVATE hwy::hwy potluck_model potluck_numerics)
