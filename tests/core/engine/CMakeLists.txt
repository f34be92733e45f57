potluck_test(pages_test
  SOURCES batch_test.cc paging_test.cc
  LIBRARIES potluck_engine potluck_made_up_model)
