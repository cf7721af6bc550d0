# Lists the engine's file-scope names and macros, and writes the two headers that keep them from a model.
# It relies on clang-format: a declaration at file scope starts in the first column.

set(identifier "[A-Za-z_][A-Za-z0-9_]*")

# Removes what would confuse the patterns, and the characters that are special in CMake's lists.
function(read_code file out)
  file(READ ${file} code)
  string(REGEX REPLACE "/\\*[^*]*\\*+([^/*][^*]*\\*+)*/" "" code "\n${code}")
  string(REGEX REPLACE "\\\\\n" " " code "${code}")
  string(REGEX REPLACE "__attribute__\\(\\([^()]*(\\([^\n;{]*\\))?\\)\\)" "" code "${code}")
  string(REGEX REPLACE "\\[[^]\n]*\\]" "" code "${code}")
  string(REGEX REPLACE "[][\\\\]" "" code "${code}")
  string(REPLACE ";" "@" code "${code}")
  set(${out} "${code}" PARENT_SCOPE)
endfunction()

# Appends to the list `out` the identifier that ends each match of `pattern`.
function(collect out pattern code)
  string(REGEX MATCHALL "${pattern}" matches "${code}")
  foreach(match IN LISTS matches)
    if(match MATCHES "[^A-Za-z0-9_](${identifier})[ \n]*$")
      list(APPEND ${out} ${CMAKE_MATCH_1})
    endif()
  endforeach()
  set(${out} ${${out}} PARENT_SCOPE)
endfunction()

# A name that is a function in one kernel and a macro in another cannot be renamed by a macro. write_fence
# lists such names in `twofold`, and this renames them in a file's text. Two passes, as matches can overlap.
function(rename_twofold variable)
  list(JOIN twofold "|" choices)
  set(text "${${variable}}")
  foreach(pass 1 2)
    if(twofold)
      string(REGEX REPLACE "([^A-Za-z0-9_])(${choices})\\(" "\\1shoal_engine_\\2(" text "${text}")
    endif()
  endforeach()
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

function(write_fence folder)
  foreach(file IN LISTS ARGN)
    read_code(${file} code)
    collect(macros "\n# *define ${identifier}" "${code}")
    collect(kernels "\n[A-Z_]*KERNEL\\(${identifier}" "${code}")
    collect(names "\n[A-Za-z_][A-Za-z0-9_]* [^(={@,:#]*" "${code}")
    string(REGEX MATCHALL "\n(typedef [^\n]*)?} ${identifier}" typedefs "${code}")
    collect(names "} ${identifier}" "${typedefs}")
    string(REGEX MATCHALL "\n(typedef )?enum[^{(@]*{[^}]*|\n(TABLE|static const) [^\n({]*@" lists "${code}")
    string(REGEX REPLACE "\n#[^\n]*" "" lists "${lists}")
    collect(names "[{,][ \n]*${identifier}" "${lists}")
  endforeach()

  list(REMOVE_DUPLICATES macros)
  list(REMOVE_DUPLICATES names)
  foreach(name IN LISTS names)
    if(name IN_LIST macros AND name MATCHES "^[a-z]")
      list(APPEND both ${name})
    endif()
  endforeach()
  set(twofold ${both} PARENT_SCOPE)
  list(REMOVE_ITEM names ${macros} enum struct union void int float double real Random State Params Noises
       Observables Events)
  list(FILTER names EXCLUDE REGEX "^(shoal_|SHOAL_|_)|_t$")
  list(FILTER macros EXCLUDE REGEX "^(SHOAL_|_)")

  foreach(name IN LISTS names)
    string(APPEND open "#ifndef ${name}\n#define ${name} shoal_engine_${name}\n#endif\n")
    if(name IN_LIST kernels) # an entry point keeps its symbol
      string(APPEND open "#define shoal_shoal_engine_${name} shoal_${name}\n")
    endif()
  endforeach()
  foreach(name IN LISTS names macros)
    string(APPEND close "#undef ${name}\n")
  endforeach()
  file(WRITE ${folder}/open.h "${open}")
  file(WRITE ${folder}/close.h "${close}")
endfunction()
