# The libFuzzer targets. They are a project of their own, which tools/fuzz builds with clang.
cmake_minimum_required(VERSION 3.18...3.25)
project(ShoalFuzz LANGUAGES C)

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_options(-g ${sanitizers} -fsanitize=fuzzer-no-link)
add_link_options(${sanitizers})
add_subdirectory(../.. shoal EXCLUDE_FROM_ALL)

file(GLOB targets CONFIGURE_DEPENDS *.c)
foreach(source ${targets})
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz_${name} ${source})
  target_compile_definitions(fuzz_${name} PRIVATE _GNU_SOURCE)
  target_link_libraries(fuzz_${name} PRIVATE shoal_objects)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
