# shoal_add_test(NAME LABEL COMMAND...) registers a test. One that exits with 77 is reported as skipped.
enable_testing()
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(test_environment SHOAL_SOURCE_DIR=${PROJECT_SOURCE_DIR} SHOAL_BIN_DIR=${PROJECT_BINARY_DIR}/bin
                     PYTHONDONTWRITEBYTECODE=1)
if(SHOAL_SANITIZE)
  # CPU kernels are checked too. CUDA's driver maps memory where ASan would keep a gap.
  list(JOIN sanitizer_flags " " words)
  list(APPEND test_environment "SHOAL_CC=${PROJECT_SOURCE_DIR}/tests/support/quickly ${CMAKE_C_COMPILER} ${words}"
       SHOAL_SANITIZE=${SHOAL_SANITIZE}
       ASAN_OPTIONS=protect_shadow_gap=0:allocator_may_return_null=1)
  set(test_timeout 3600)
else()
  set(test_timeout 600)
endif()

function(shoal_add_test name label)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77 TIMEOUT ${test_timeout}
                                          ENVIRONMENT "${test_environment}")
endfunction()
