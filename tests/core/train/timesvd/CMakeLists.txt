potluck_test(timesvd_test
  SOURCES descent_test.cc trainer_test.cc
  LIBRARIES potluck_timesvd)
