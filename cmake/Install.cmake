# `cmake --install build`, and `cpack` for a Debian package.

include(GNUInstallDirs)

# GCC 16's C++ library is newer than Debian's, so the program brings it along.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so.6
  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
file(REAL_PATH ${runtime} runtime)
install(FILES ${runtime} DESTINATION lib/potluck RENAME libstdc++.so.6)
set_target_properties(potluck PROPERTIES
  INSTALL_RPATH $ORIGIN/../lib/potluck BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS potluck)

install(DIRECTORY proto/potluck/v1 DESTINATION ${CMAKE_INSTALL_DATADIR}/potluck/proto/potluck)
install(DIRECTORY deploy/grafana deploy/prometheus DESTINATION ${CMAKE_INSTALL_DATADIR}/potluck)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES client/example.cc client/example.py DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)
install(DIRECTORY deploy/systemd/ DESTINATION lib/systemd/system)
install(FILES deploy/sysusers.conf DESTINATION lib/sysusers.d RENAME potluck.conf)

# The client library. Its headers keep their paths, under a folder of their own.
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/potluck)
install(FILES client/channel.h client/client.h DESTINATION ${headers}/client)
install(FILES
  ${PROJECT_BINARY_DIR}/proto/potluck/v1/admin.pb.h
  ${PROJECT_BINARY_DIR}/proto/potluck/v1/recommender.pb.h
  DESTINATION ${headers}/potluck/v1)
set_target_properties(potluck_client PROPERTIES EXPORT_NAME client)
install(TARGETS potluck_admin_messages potluck_client potluck_messages
  EXPORT potluck-targets INCLUDES DESTINATION ${headers})
install(EXPORT potluck-targets NAMESPACE potluck:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/potluck)
install(FILES cmake/potluck-config.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/potluck)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Potluck project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Recommends to groups formed on the spot")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A trainer, a gRPC and HTTP server, and a C++ client library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libabsl-dev, libgrpc++-dev, libprotobuf-dev, protobuf-compiler-grpc")
set(CPACK_STRIP_FILES ON)
include(CPack)
