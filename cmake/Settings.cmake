# How every target is compiled. None of this reaches a project that includes Shoal.
if(top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE -O2)
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Programs find the libraries relative to themselves, so a build or an installation can be moved.
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_INSTALL_RPATH $ORIGIN/${bin_to_lib} $ORIGIN)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # for an HDF5, SUNDIALS or MPI outside the system's folders

# Contraction is off because the host repeats some of the kernels' arithmetic, bit for bit.
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>" $<$<CONFIG:>:-O2>)
add_compile_definitions(_GNU_SOURCE)

if(SHOAL_WERROR)
  add_compile_options(-Werror)
endif()

if(SHOAL_SANITIZE)
  set(sanitizer_flags -fsanitize=${SHOAL_SANITIZE} -fno-sanitize-recover=all)
  add_compile_options(${sanitizer_flags} -g -fno-omit-frame-pointer)
  add_link_options(${sanitizer_flags})
endif()
