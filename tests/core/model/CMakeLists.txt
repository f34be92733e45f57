potluck_test(time_svd_test SOURCES time_svd_test.cc LIBRARIES potluck_model)
potluck_test(activity_test SOURCES activity_test.cc LIBRARIES potluck_model)
