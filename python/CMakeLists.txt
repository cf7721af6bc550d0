# The build and an installation each hold a copy of the package, in share/shoal/python.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} shoal/*.py)
set(copies)
foreach(file ${files})
  set(copy ${PROJECT_BINARY_DIR}/share/shoal/python/${file})
  add_custom_command(OUTPUT ${copy} DEPENDS ${file}
                     COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${copy} VERBATIM)
  list(APPEND copies ${copy})
endforeach()
add_custom_target(shoal_python DEPENDS ${copies})

install(DIRECTORY shoal DESTINATION ${CMAKE_INSTALL_DATADIR}/shoal/python FILES_MATCHING PATTERN *.py
        PATTERN __pycache__ EXCLUDE)
