potluck_test(sample_test SOURCES sample_test.cc LIBRARIES potluck_data)
potluck_test(derive_outings_test SOURCES derive_outings_test.cc LIBRARIES potluck_data)
potluck_test(data_test SOURCES catalogue_test.cc history_test.cc split_test.cc LIBRARIES potluck_data)
