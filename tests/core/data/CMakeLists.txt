potluck_test(sample_test SOURCES sample_test.cc LIBRARIES potluck_data)
