potluck_test(dma_test SOURCES dma_test.cc LIBRARIES potluck_dma_study potluck_numerics)
