potluck_test(engine_test
  SOURCES batch_test.cc contract_test.cc fair_test.cc paging_test.cc request_test.cc
  LIBRARIES potluck_made_up_model potluck_train)
