# The peers of shoal-bench are modules, which the target bench-peers builds from whatever is installed. They are
# custom commands, so that the project itself enables no language but C.
find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON IMPORTED_TARGET jansson>=2.13)
if(NOT JANSSON_FOUND OR NOT TARGET shoal_sundials)
  return()
endif()
file(GLOB sources CONFIGURE_DEPENDS *.c workloads/*.c)
add_executable(shoal-bench ${sources})
target_link_libraries(shoal-bench PRIVATE shoal shoal_sundials PkgConfig::JANSSON Threads::Threads ${CMAKE_DL_LIBS} m)
set_target_properties(shoal-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

set(SHOAL_BENCH_CPU native CACHE STRING "-march for the benchmark's CPU peers")
set(SHOAL_BENCH_GPU sm_90 CACHE STRING "nvcc's -arch for the benchmark's GPU peers")
set(SHOAL_BENCH_SUNDIALS "" CACHE PATH "Prefix of an optimised SUNDIALS for the benchmark")

set(folder ${PROJECT_BINARY_DIR}/lib/shoal-bench)
file(GLOB scripts CONFIGURE_DEPENDS peers/*.py)
foreach(source ${scripts} ${PROJECT_SOURCE_DIR}/tests/models/pollu.c)
  get_filename_component(name ${source} NAME)
  configure_file(${source} ${folder}/${name} COPYONLY)
endforeach()

# The neuron is the built-in model without its event.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../models/hodgkin_huxley.c)
file(READ ../models/hodgkin_huxley.c neuron)
string(REGEX REPLACE "\n(SHOAL_EVENTS|void event)[^\n]*" "" neuron "${neuron}")
file(WRITE ${folder}/neuron.c "${neuron}")

file(GLOB headers CONFIGURE_DEPENDS systems.h peers/*.h peers/*.cuh)
file(GLOB_RECURSE engine CONFIGURE_DEPENDS ../integrators/*.h ../include/shoal/*.h)
set(modules)

# The command is given in full but for its output.
macro(add_peer name source)
  add_custom_command(OUTPUT ${folder}/${name}.so COMMAND ${ARGN} -shared -o ${folder}/${name}.so
                     DEPENDS ${source} ${headers} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)
  list(APPEND modules ${folder}/${name}.so)
endmacro()

find_program(SHOAL_BENCH_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
if(SHOAL_BENCH_NVCC)
  file(GLOB kernels CONFIGURE_DEPENDS peers/*.cu)
  foreach(source ${kernels})
    get_filename_component(name ${source} NAME_WE)
    add_peer(${name} ${source} ${SHOAL_BENCH_NVCC} -O3 -std=c++17 -arch=${SHOAL_BENCH_GPU} -Xcompiler -fPIC
             -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/integrators ${source})
  endforeach()
  add_custom_command(OUTPUT ${folder}/textbook_f32.so APPEND DEPENDS peers/textbook.cu)
  add_custom_command(OUTPUT ${folder}/reduction.so APPEND DEPENDS ${engine})
endif()

set(cpu_flags -O3 -march=${SHOAL_BENCH_CPU} -ffp-contract=fast -fno-math-errno -fno-trapping-math -DNDEBUG -fPIC)

find_path(SHOAL_BENCH_BOOST boost/numeric/odeint.hpp)
find_program(SHOAL_BENCH_gcc g++)
find_program(SHOAL_BENCH_clang clang++)
foreach(compiler gcc clang)
  if(SHOAL_BENCH_BOOST AND SHOAL_BENCH_${compiler})
    add_peer(odeint_${compiler} peers/odeint.cpp ${SHOAL_BENCH_${compiler}} -std=c++17 ${cpu_flags}
             -fvisibility=hidden -idirafter ${SHOAL_BENCH_BOOST} peers/odeint.cpp)
  endif()
endforeach()

macro(add_sundials_peer name prefix)
  file(GLOB core ${prefix}/lib*/libsundials_core.* ${prefix}/lib/*/libsundials_core.*)
  if(core)
    set(core -lsundials_core)
  endif()
  set(mpi_flags)
  file(STRINGS ${prefix}/include/sundials/sundials_config.h with_mpi REGEX "^#define SUNDIALS_MPI_ENABLED +1")
  if(core AND with_mpi) # as Debian 13's
    find_package(MPI REQUIRED COMPONENTS C)
    list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE mpi_flags)
    list(APPEND core ${MPI_C_LIBRARIES})
  endif()
  add_peer(${name} peers/sundials.c ${CMAKE_C_COMPILER} ${cpu_flags} ${mpi_flags} -I${prefix}/include peers/sundials.c
           -L${prefix}/lib -L${prefix}/lib64 -Wl,-rpath,${prefix}/lib -Wl,-Bsymbolic -lsundials_arkode
           -lsundials_cvode ${core} -lm)
endmacro()

# A package can be built without optimisation, as Debian 12's is. So it has rows of its own.
find_path(SHOAL_BENCH_ARKODE arkode/arkode_erkstep.h)
if(SHOAL_BENCH_ARKODE)
  get_filename_component(package ${SHOAL_BENCH_ARKODE} DIRECTORY)
  add_sundials_peer(sundials_packaged ${package})
endif()
if(SHOAL_BENCH_SUNDIALS)
  add_sundials_peer(sundials ${SHOAL_BENCH_SUNDIALS})
endif()

add_custom_target(bench-peers DEPENDS ${modules})
