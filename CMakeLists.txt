cmake_minimum_required(VERSION 3.18...3.25)

file(STRINGS include/shoal/shoal.h version REGEX "^#define SHOAL_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(Shoal VERSION ${version} LANGUAGES C DESCRIPTION "Ensembles of small ODE and SDE systems on GPUs and CPUs")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(SHOAL_TESTS "Build the tests, examples and benchmarks" ${top_level})
option(SHOAL_INSTALL "Generate the rules for installing and packaging" ${top_level})
option(SHOAL_WERROR "Treat compiler warnings as errors" OFF)
option(SHOAL_WHEEL "Install into the Python package, as pip does" OFF)
set(SHOAL_SANITIZE "" CACHE STRING "Sanitizers for the library and the tests' CPU kernels, such as address,undefined")

include(GNUInstallDirs)
include(cmake/Settings.cmake)
include(cmake/Library.cmake)

set(folders validation cli python mpi)
if(SHOAL_TESTS)
  include(cmake/Testing.cmake)
  list(APPEND folders examples bench tests)
endif()
# Inside another project, these are built only on demand, and are not installed.
if(NOT top_level AND NOT SHOAL_INSTALL AND NOT SHOAL_TESTS)
  set(on_demand EXCLUDE_FROM_ALL)
endif()
foreach(folder ${folders})
  add_subdirectory(${folder} ${on_demand})
endforeach()

if(SHOAL_INSTALL)
  include(cmake/Install.cmake)
endif()
