option(SHOAL_MPI "Build libshoal_mpi and shoal-mpi, if MPI is found" ON)
if(SHOAL_MPI)
  find_package(MPI QUIET COMPONENTS C)
endif()
if(NOT SHOAL_MPI OR NOT MPI_C_FOUND)
  message(STATUS "Shoal: without MPI, so shoal-mpi is not built")
  return()
endif()

add_library(shoal_mpi SHARED write.c)
target_link_libraries(shoal_mpi PUBLIC shoal PRIVATE MPI::MPI_C)
set_target_properties(shoal_mpi PROPERTIES EXPORT_NAME mpi VERSION ${PROJECT_VERSION}
                                           SOVERSION ${PROJECT_VERSION_MAJOR})
add_library(Shoal::mpi ALIAS shoal_mpi)

add_executable(shoal-mpi main.c)
target_link_libraries(shoal-mpi PRIVATE shoal_command shoal_mpi MPI::MPI_C)

if(SHOAL_TESTS)
  add_executable(mpi_example example.c)
  target_link_libraries(mpi_example PRIVATE shoal_mpi MPI::MPI_C)
endif()
