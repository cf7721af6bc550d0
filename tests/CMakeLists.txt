# suite/   uses the public API, and runs once for each back end
# unit/    needs no device, and may use the library's internals
# scripts/ drives the command from Python, on the back end that SHOAL_TEST_BACKEND names
find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(shoal_test_support STATIC ${support_sources})
target_include_directories(shoal_test_support PUBLIC support ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(shoal_test_support PUBLIC PkgConfig::CMOCKA m)

file(GLOB suites CONFIGURE_DEPENDS suite/*.c)
file(GLOB units CONFIGURE_DEPENDS unit/*.c)
file(GLOB scripts CONFIGURE_DEPENDS scripts/test_*.py)
if(NOT TARGET shoal_validate)
  list(FILTER suites EXCLUDE REGEX "/validat[^/]*$")
  list(FILTER scripts EXCLUDE REGEX "/test_validat[^/]*$")
  shoal_add_test(validation cpu sh -c "echo built without SUNDIALS && exit 77")
endif()

foreach(source ${suites})
  get_filename_component(name ${source} NAME_WE)
  add_executable(suite_${name} ${source})
  target_link_libraries(suite_${name} PRIVATE shoal_test_support shoal Threads::Threads)
  if(name MATCHES "^validat")
    target_link_libraries(suite_${name} PRIVATE shoal_validate shoal_sundials)
  endif()
  foreach(backend cpu gpu)
    shoal_add_test(${name}.${backend} ${backend} suite_${name} ${backend})
  endforeach()
endforeach()

foreach(source ${units})
  get_filename_component(name ${source} NAME_WE)
  add_executable(unit_${name} ${source})
  target_link_libraries(unit_${name} PRIVATE shoal_test_support shoal_objects)
  shoal_add_test(${name} unit unit_${name})
endforeach()

# A script that calls `shoal run` runs on the GPU as well, unless its subject is plots or installation.
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  set(pytest ${Python3_EXECUTABLE} -m pytest -q -rs -p no:cacheprovider ${script})
  shoal_add_test(${name}.cpu cpu env SHOAL_TEST_BACKEND=cpu ${pytest})
  file(STRINGS ${script} mentions REGEX "[\"']run[ \"']|backend")
  if(mentions AND NOT name MATCHES "plot|install")
    shoal_add_test(${name}.gpu gpu env SHOAL_TEST_BACKEND=gpu ${pytest})
  endif()
endforeach()
