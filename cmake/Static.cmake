# chiral_static: an archive that shows only the public API, and `static_dependencies`, the flags
# that a program needs after it.
#
# Hidden visibility means nothing in an archive, where our internal names would clash with a
# program's own. So the objects are linked into one, and all its other symbols are made local.

set(merged ${PROJECT_BINARY_DIR}/chiral$<CONFIG>.o)
set(archives $<TARGET_FILE:chiral_internal>)

get_target_property(libraries chiral_objects LINK_LIBRARIES)
list(FILTER libraries EXCLUDE REGEX "^::@") # CMake's marks of the folder that added each.
set(static_dependencies)
foreach(library IN LISTS libraries)
    if(library MATCHES "^PkgConfig::(.+)")
        list(APPEND static_dependencies ${${CMAKE_MATCH_1}_STATIC_LDFLAGS})
    elseif(library STREQUAL "Threads::Threads")
        list(APPEND static_dependencies -lpthread)
    elseif(library STREQUAL "chiral_draco")
        list(APPEND archives $<TARGET_FILE:chiral_draco>)
        cmake_path(GET DRACO_ARCHIVE PARENT_PATH folder)
        list(PREPEND static_dependencies -L${folder} -l:libdraco.a -lstdc++)
    else()
        list(APPEND static_dependencies -l${library})
    endif()
endforeach()
list(TRANSFORM CMAKE_C_IMPLICIT_LINK_DIRECTORIES PREPEND -L OUTPUT_VARIABLE searched_anyway)
list(REMOVE_ITEM static_dependencies ${searched_anyway})
list(REMOVE_DUPLICATES static_dependencies)

# C++'s section groups are dissolved, or a program's copy of one would displace our local copy.
# That takes GNU's linker, and CMAKE_LINKER may be lld even where the compiler does not use it.
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-prog-name=ld
    OUTPUT_VARIABLE linker OUTPUT_STRIP_TRAILING_WHITESPACE)
# Draco's headers include <iostream>, which leaves a symbol that nothing calls but that Debian 12's
# C++ runtime lacks.
add_custom_command(OUTPUT ${merged}
    COMMAND ${linker} -r --force-group-allocation --whole-archive ${archives} -o ${merged}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=chiral_*
        --strip-symbol=_ZSt21ios_base_library_initv ${merged}
    DEPENDS ${archives} VERBATIM)

add_library(chiral_static STATIC ${merged})
set_target_properties(chiral_static PROPERTIES LINKER_LANGUAGE C)
target_link_libraries(chiral_static INTERFACE ${static_dependencies})
