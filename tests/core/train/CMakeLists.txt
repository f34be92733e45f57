add_subdirectory(als)
add_subdirectory(cagr)
add_subdirectory(timesvd)

potluck_test(train_test SOURCES summary_rows_test.cc trainer_test.cc LIBRARIES potluck_train)
