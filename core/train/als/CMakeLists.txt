add_library(potluck_als trainer.cc)
target_link_libraries(potluck_als PUBLIC potluck_data PRIVATE potluck_model TBB::tbb)
