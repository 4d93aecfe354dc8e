# Defines `macro` as the name that src/base/plugin.h opens lib`name` by, and adds the file to the
# global property CHIRAL_PLUGINS, since no tool can see that a package depends on it.
function(chiral_add_plugin macro name)
    find_library(CHIRAL_${macro} ${name} REQUIRED)
    set(file ${CHIRAL_${macro}})
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${file} OUTPUT_VARIABLE headers)
    if(NOT headers MATCHES "SONAME +([^\n]+)")
        message(FATAL_ERROR "${file} is not a shared library")
    endif()
    target_compile_definitions(chiral_objects PRIVATE ${macro}="${CMAKE_MATCH_1}")
    set_property(GLOBAL APPEND PROPERTY CHIRAL_PLUGINS ${file})
endfunction()
