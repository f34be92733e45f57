potluck_test(time_svd_test SOURCES time_svd_test.cc LIBRARIES potluck_model)
