# The core library: shoal_objects for unit tests, and the shared and static libraries made from it.
find_package(Threads REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C HL)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
set(hdf5_libraries ${HDF5_HL_LIBRARIES} ${HDF5_LIBRARIES})
if(HDF5_IS_PARALLEL) # hdf5.h then includes mpi.h
  find_package(MPI REQUIRED COMPONENTS C)
  list(APPEND HDF5_INCLUDE_DIRS ${MPI_C_INCLUDE_DIRS})
  list(APPEND hdf5_libraries ${MPI_C_LIBRARIES})
endif()

# HDF5's own CMake package gives targets, which mean nothing to shoal.pc, or to a project that links Shoal::static.
# This appends their files, and those of what they link, to shoal_dependencies.
function(add_library_files)
  foreach(library ${ARGN})
    string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" library "${library}")
    if(TARGET ${library})
      get_target_property(type ${library} TYPE)
      get_target_property(linked ${library} INTERFACE_LINK_LIBRARIES)
      if(NOT type STREQUAL INTERFACE_LIBRARY)
        get_target_property(file ${library} LOCATION)
        string(REGEX REPLACE "\\.so[.0-9]+$" .so unversioned ${file})
        if(EXISTS ${unversioned})
          set(file ${unversioned})
        endif()
        list(APPEND shoal_dependencies ${file})
      endif()
      if(linked)
        add_library_files(${linked})
      endif()
    elseif(NOT library MATCHES "[$<>]")
      list(APPEND shoal_dependencies ${library})
    endif()
  endforeach()
  set(shoal_dependencies ${shoal_dependencies} PARENT_SCOPE)
endfunction()
set(shoal_dependencies)

# A folder with HDF5's headers, such as conda's, may hold GNU libiconv's too, which hides the C library's.
find_file(SHOAL_OTHER_ICONV iconv.h PATHS ${HDF5_INCLUDE_DIRS} ${XXHASH_INCLUDE_DIR} NO_DEFAULT_PATH)
if(SHOAL_OTHER_ICONV)
  file(STRINGS ${SHOAL_OTHER_ICONV} renamed REGEX "define iconv_open libiconv_open")
  if(renamed)
    get_filename_component(folder ${SHOAL_OTHER_ICONV} DIRECTORY)
    find_library(SHOAL_ICONV_LIBRARY iconv HINTS ${folder}/../lib ${folder}/../lib64 REQUIRED)
    add_library_files(${SHOAL_ICONV_LIBRARY})
  endif()
endif()
add_library_files(${hdf5_libraries} -pthread ${CMAKE_DL_LIBS} m)

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS include/shoal/*.h integrators/*.[ch] models/*.c)
add_custom_command(
  OUTPUT generated/embedded.c
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUT=${PROJECT_BINARY_DIR}/generated -P
          ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${embedded} cmake/Embed.cmake cmake/Fence.cmake
  VERBATIM)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c io/*.c)
add_library(shoal_objects OBJECT ${library_sources} generated/embedded.c)
target_include_directories(shoal_objects PUBLIC include src . integrators)
target_include_directories(shoal_objects SYSTEM PUBLIC ${HDF5_INCLUDE_DIRS} ${XXHASH_INCLUDE_DIR})
target_link_libraries(shoal_objects PUBLIC ${shoal_dependencies})

set(public_headers $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

add_library(shoal SHARED $<TARGET_OBJECTS:shoal_objects>)
target_include_directories(shoal PUBLIC ${public_headers})
target_link_libraries(shoal PRIVATE ${shoal_dependencies})
target_link_options(shoal PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(shoal PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
add_library(Shoal::shoal ALIAS shoal)

# The archive holds one object whose hidden symbols are made local, so they cannot clash with a program's.
add_custom_command(
  OUTPUT generated/shoal.o
  COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:shoal_objects> -o generated/shoal.o
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden generated/shoal.o
  DEPENDS shoal_objects $<TARGET_OBJECTS:shoal_objects>
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(shoal_static STATIC generated/shoal.o)
target_include_directories(shoal_static INTERFACE ${public_headers})
target_link_libraries(shoal_static INTERFACE ${shoal_dependencies})
set_target_properties(shoal_static PROPERTIES OUTPUT_NAME shoal EXPORT_NAME static LINKER_LANGUAGE C)
add_library(Shoal::static ALIAS shoal_static)
