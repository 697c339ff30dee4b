find_program(LUAJIT_PROGRAM luajit)
if(IS_SLOW)
  return()
elseif(NOT LUAJIT_PROGRAM)
  message(WARNING "There is no luajit program, so tools/apigen is not tested")
  return()
endif()

foreach(name headers generate)
  add_test(NAME apigen_${name}_test COMMAND ${LUAJIT_PROGRAM} tests/apigen/${name}_test.lua ${CMAKE_C_COMPILER}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(apigen_${name}_test PROPERTIES TIMEOUT 300 LABELS apigen)
endforeach()
