# The mathematics. Each part links, and includes, only the parts above it.
add_subdirectory(data)
add_subdirectory(search)
add_subdirectory(model)
add_subdirectory(engine)
add_subdirectory(eval)
add_subdirectory(train)
add_subdirectory(study)
