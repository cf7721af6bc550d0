# Each driver is also a test. It runs in a scratch copy of this folder, so what it writes is thrown away.
set(in_copy [[folder=$(mktemp -d) && trap 'rm -rf "$folder"' EXIT && cp -R "$1/." "$folder" && cd "$folder" && "$2"]])

file(GLOB drivers CONFIGURE_DEPENDS *.c)
foreach(source ${drivers})
  get_filename_component(name ${source} NAME_WE)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE shoal m)
  shoal_add_test(example_${name} example sh -c "${in_copy}" sh ${CMAKE_CURRENT_SOURCE_DIR}
                 $<TARGET_FILE:example_${name}>)
endforeach()

if(TARGET shoal_validate)
  add_subdirectory(porting)
endif()
