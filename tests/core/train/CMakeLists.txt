add_subdirectory(als)
add_subdirectory(cagr)
add_subdirectory(timesvd)
