add_library(potluck_test_server test_server.cc)
target_link_libraries(potluck_test_server PUBLIC potluck_made_up_model potluck_server)

potluck_test(server_test
  SOURCES lane_test.cc live_test.cc parsing_test.cc served_models_test.cc server_test.cc
  LIBRARIES potluck_client potluck_engine potluck_stubs potluck_test_server)
