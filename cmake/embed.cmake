# tandem_embed(TARGET NAME FOLDER) compiles every file below FOLDER into TARGET, as the array `NAME` that
# src/host/files/embedded.h describes. At build time this same file runs as a script, and writes the C.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(tandem_embed target name folder)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
    file(CONFIGURE OUTPUT ${output}.list CONTENT "${files}")
    add_custom_command(OUTPUT ${output} DEPENDS ${files} ${output}.list ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM
      COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DFOLDER=${folder} -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
    target_sources(${target} PRIVATE ${output})
  endfunction()
  return()
endif()

file(GLOB_RECURSE files RELATIVE ${FOLDER} ${FOLDER}/*)
set(text "#include \"host/files/embedded.h\"\nconst tdi_Embedded ${NAME}[] = {\n")
foreach(file ${files})
  file(SIZE ${FOLDER}/${file} size)
  file(READ ${FOLDER}/${file} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND text "{\"${file}\", \"${bytes}\", ${size}},\n")
endforeach()
file(WRITE ${OUTPUT} "${text}{0}};\n")
