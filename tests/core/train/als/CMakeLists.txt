potluck_test(als_test SOURCES trainer_test.cc LIBRARIES hwy::hwy potluck_als TBB::tbb)
