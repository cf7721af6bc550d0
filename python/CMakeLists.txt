# The build and an installation each hold a copy of the package, in share/shoal/python.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} shoal/*.py shoal/py.typed)
set(copies)
foreach(file ${files})
  set(copy ${PROJECT_BINARY_DIR}/share/shoal/python/${file})
  add_custom_command(OUTPUT ${copy} DEPENDS ${file}
                     COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${copy} VERBATIM)
  list(APPEND copies ${copy})
endforeach()
add_custom_target(shoal_python DEPENDS ${copies})
add_dependencies(shoal_cli shoal_python)

install(DIRECTORY shoal DESTINATION ${CMAKE_INSTALL_DATADIR}/shoal/python FILES_MATCHING PATTERN *.py
        PATTERN py.typed PATTERN __pycache__ EXCLUDE)

if(SHOAL_WHEEL)
  # A wheel holds no links, so each library has its SONAME alone. NVRTC's own wheels lie beside the package.
  set(nvidia $ORIGIN/../../nvidia)
  foreach(target shoal shoal_validate shoal_cli)
    if(TARGET ${target})
      set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib;${nvidia}/cu13/lib;${nvidia}/cuda_nvrtc/lib")
      set_property(TARGET ${target} PROPERTY VERSION)
      install(TARGETS ${target} RUNTIME DESTINATION shoal/bin COMPONENT wheel
                                LIBRARY DESTINATION shoal/lib COMPONENT wheel NAMELINK_SKIP)
    endif()
  endforeach()
endif()
