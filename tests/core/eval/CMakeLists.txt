potluck_test(eval_test SOURCES metrics_test.cc trial_test.cc LIBRARIES potluck_train)
