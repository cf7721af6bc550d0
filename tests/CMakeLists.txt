# suite/   uses the public API, and runs once for each back end
# unit/    needs no device, and may use the library's internals
# scripts/ drives the command from Python, once for each back end
find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(shoal_test_support STATIC ${support_sources})
target_include_directories(shoal_test_support PUBLIC support ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(shoal_test_support PUBLIC PkgConfig::CMOCKA m)

set(test_environment SHOAL_SOURCE_DIR=${PROJECT_SOURCE_DIR} SHOAL_BIN_DIR=${PROJECT_BINARY_DIR}/bin)

function(shoal_add_test name label)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77 TIMEOUT 600
                                          ENVIRONMENT "${test_environment}")
endfunction()

file(GLOB suites CONFIGURE_DEPENDS suite/*.c)
foreach(source ${suites})
  get_filename_component(name ${source} NAME_WE)
  add_executable(suite_${name} ${source})
  target_link_libraries(suite_${name} PRIVATE shoal_test_support shoal Threads::Threads)
  foreach(backend cpu gpu)
    shoal_add_test(${name}.${backend} ${backend} suite_${name} ${backend})
  endforeach()
endforeach()

file(GLOB units CONFIGURE_DEPENDS unit/*.c)
foreach(source ${units})
  get_filename_component(name ${source} NAME_WE)
  add_executable(unit_${name} ${source})
  target_link_libraries(unit_${name} PRIVATE shoal_test_support shoal_objects)
  shoal_add_test(${name} unit unit_${name})
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS scripts/test_*.py)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  shoal_add_test(${name}.cpu cpu ${Python3_EXECUTABLE} -m pytest -q -p no:cacheprovider ${script})
endforeach()
