# SUNDIALS' own package file would bring in MPI, so only the serial libraries are looked for. Static ones come
# first: the command then runs on machines without SUNDIALS.
option(SHOAL_VALIDATION "Build shoal_validate if SUNDIALS is found" ON)
if(NOT SHOAL_VALIDATION)
  return()
endif()

find_path(SUNDIALS_INCLUDE_DIR cvode/cvode.h HINTS ${SUNDIALS_ROOT} PATH_SUFFIXES include)
if(NOT SUNDIALS_INCLUDE_DIR)
  message(STATUS "SUNDIALS was not found: building without shoal validate")
  return()
endif()

file(STRINGS ${SUNDIALS_INCLUDE_DIR}/sundials/sundials_config.h version REGEX "define SUNDIALS_VERSION_MAJOR")
string(REGEX MATCH "[0-9]+" version "${version}")
if(version LESS 6)
  message(STATUS "SUNDIALS ${version} is older than 6: building without shoal validate")
  return()
endif()

# CVODES has all of CVODE, under the same names.
set(parts cvodes arkode ida nvecserial)
if(version GREATER 6)
  list(APPEND parts core)
endif()

# From version 7, a SUNDIALS that was built with MPI needs it even in its serial parts.
file(STRINGS ${SUNDIALS_INCLUDE_DIR}/sundials/sundials_config.h with_mpi REGEX "^#define SUNDIALS_MPI_ENABLED +1")
if(version GREATER 6 AND with_mpi)
  find_package(MPI QUIET COMPONENTS C)
  if(NOT MPI_C_FOUND)
    message(STATUS "SUNDIALS needs MPI, which was not found: building without shoal validate")
    return()
  endif()
  set(mpi_libraries ${MPI_C_LIBRARIES})
  set(mpi_headers ${MPI_C_INCLUDE_DIRS})
endif()

# The libraries must come from the same installation as the headers.
get_filename_component(prefix ${SUNDIALS_INCLUDE_DIR} DIRECTORY)
add_library(shoal_sundials INTERFACE)
target_include_directories(shoal_sundials SYSTEM INTERFACE ${SUNDIALS_INCLUDE_DIR} ${mpi_headers})
foreach(part ${parts})
  find_library(SUNDIALS_${part}_LIBRARY NAMES libsundials_${part}.a sundials_${part} PATHS ${prefix}
               PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE} lib64 lib NO_DEFAULT_PATH)
  if(NOT SUNDIALS_${part}_LIBRARY)
    message(STATUS "SUNDIALS has no ${part} under ${prefix}: building without shoal validate")
    return()
  endif()
  target_link_libraries(shoal_sundials INTERFACE ${SUNDIALS_${part}_LIBRARY})
endforeach()
target_link_libraries(shoal_sundials INTERFACE ${mpi_libraries} m)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(shoal_validate SHARED ${sources} ../src/base/arena.c)
target_include_directories(shoal_validate PRIVATE . ../src)
target_link_libraries(shoal_validate PUBLIC shoal PRIVATE shoal_sundials)
target_link_options(shoal_validate PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(shoal_validate PROPERTIES EXPORT_NAME validate VERSION ${PROJECT_VERSION}
                                                SOVERSION ${PROJECT_VERSION_MAJOR})
add_library(Shoal::validate ALIAS shoal_validate)
