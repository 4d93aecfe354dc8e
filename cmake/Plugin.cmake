# Sets `result` to the name that the dynamic loader knows a shared library by.
function(chiral_read_soname file result)
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${file} OUTPUT_VARIABLE headers)
    if(NOT headers MATCHES "SONAME +([^\n]+)")
        message(FATAL_ERROR "${file} is not a shared library")
    endif()
    set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
endfunction()

# Defines `macro` as the name that src/base/plugin.h opens lib`name` by, and adds the file to the
# global property CHIRAL_PLUGINS, since no tool can see that a package depends on it.
function(chiral_add_plugin macro name)
    find_library(CHIRAL_${macro} ${name} REQUIRED)
    chiral_read_soname(${CHIRAL_${macro}} soname)
    target_compile_definitions(chiral_objects PRIVATE ${macro}="${soname}")
    set_property(GLOBAL APPEND PROPERTY CHIRAL_PLUGINS ${CHIRAL_${macro}})
endfunction()
