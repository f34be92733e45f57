add_subdirectory(tables)
add_subdirectory(models)
add_subdirectory(events)
add_subdirectory(replication)
