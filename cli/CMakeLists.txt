# `shoal run` and what every subcommand shares; shoal-mpi links this too.
add_library(shoal_command STATIC arguments.c bar.c help.c output.c run.c summary.c watch.c
                                 ${PROJECT_SOURCE_DIR}/src/base/text.c)
target_include_directories(shoal_command PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(shoal_command PUBLIC shoal PRIVATE Threads::Threads)

add_executable(shoal_cli main.c devices.c edges.c info.c merge.c models.c python.c)
set_target_properties(shoal_cli PROPERTIES OUTPUT_NAME shoal)
target_link_libraries(shoal_cli PRIVATE shoal_command)
if(TARGET shoal_validate AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/validate.c)
  target_sources(shoal_cli PRIVATE validate.c)
  target_link_libraries(shoal_cli PRIVATE shoal_validate m)
  set_property(SOURCE main.c PROPERTY COMPILE_DEFINITIONS SHOAL_HAS_VALIDATION)
  set(validate validate)
endif()

# The command finds the Python package by a relative path, so an installation can be moved.
file(RELATIVE_PATH package_installed ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/shoal/python/shoal)
if(SHOAL_WHEEL)
  set(package_installed ..)
endif()
set_property(SOURCE python.c PROPERTY COMPILE_DEFINITIONS SHOAL_PACKAGE_BUILT="../share/shoal/python/shoal"
                                      SHOAL_PACKAGE_INSTALLED="${package_installed}")

set(man_page ${PROJECT_BINARY_DIR}/share/man/man1/shoal.1)
add_custom_command(
  OUTPUT ${man_page}
  COMMAND ${CMAKE_COMMAND} -DSHOAL=$<TARGET_FILE:shoal_cli> "-DCOMMANDS=run;${validate};info;merge;models;devices"
          -DTEMPLATE=${CMAKE_CURRENT_SOURCE_DIR}/shoal.1.in -DOUT=${man_page} -P ${PROJECT_SOURCE_DIR}/cmake/ManPage.cmake
  DEPENDS shoal_cli shoal shoal.1.in ${PROJECT_SOURCE_DIR}/cmake/ManPage.cmake
  VERBATIM)
if(NOT CMAKE_CROSSCOMPILING) # the page comes from the command's own help
  add_custom_target(shoal_man ALL DEPENDS ${man_page})
  install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

install(TARGETS shoal_cli)
