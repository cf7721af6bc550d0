cmake_minimum_required(VERSION 3.18)
project(Shoal VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Contraction is off because the host repeats some of the kernels' arithmetic, bit for bit.
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -ffp-contract=off)
add_compile_definitions(_GNU_SOURCE)

find_package(Threads REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C HL)

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS include/shoal/*.h integrators/*.[ch] models/*.c)
add_custom_command(
  OUTPUT generated/embedded.c
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUT=${PROJECT_BINARY_DIR}/generated -P
          ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${embedded} cmake/Embed.cmake cmake/Fence.cmake
  VERBATIM)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c io/*.c)
add_library(shoal_objects OBJECT ${library_sources} generated/embedded.c)
target_include_directories(shoal_objects PUBLIC include src . ${HDF5_INCLUDE_DIRS})
target_link_libraries(shoal_objects PUBLIC ${HDF5_C_HL_LIBRARIES} ${HDF5_C_LIBRARIES} Threads::Threads ${CMAKE_DL_LIBS} m)

add_library(shoal SHARED)
target_link_libraries(shoal PRIVATE shoal_objects)
target_include_directories(shoal PUBLIC include)
add_library(Shoal::shoal ALIAS shoal)

enable_testing()
foreach(folder validation cli mpi examples bench tests)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
