add_subdirectory(cagr)
add_subdirectory(timesvd)
