# CPack runs this between installing and packing. It lays the files out as Debian's policy asks, and
# works out the dependencies: CPack's own way would force SDL2 on servers and miss the plugins.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
    return()
endif()
set(root ${CPACK_TEMPORARY_DIRECTORY})
set(share ${root}/usr/share)
set(doc ${share}/doc/chiral)

file(READ ${doc}/LICENSE licence)
file(REMOVE ${doc}/LICENSE)
configure_file(${CMAKE_CURRENT_LIST_DIR}/copyright.in ${doc}/copyright @ONLY NO_SOURCE_PERMISSIONS)
configure_file(${CMAKE_CURRENT_LIST_DIR}/lintian-overrides ${share}/lintian/overrides/chiral
    COPYONLY NO_SOURCE_PERMISSIONS)
file(RENAME ${doc}/CHANGELOG.md ${doc}/changelog)
file(GLOB pages ${share}/man/man1/*)
execute_process(COMMAND gzip -9n ${doc}/changelog ${pages} COMMAND_ERROR_IS_FATAL ANY)
if(EXISTS ${share}/zsh)
    file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
endif()

# dpkg-shlibdeps runs only beside a debian/control, and knows a package's root by its DEBIAN.
file(MAKE_DIRECTORY ${root}/DEBIAN)
file(WRITE ${CPACK_TOPLEVEL_DIRECTORY}/debian/control "")
set(programs -dDepends ${root}/usr/bin/chiral)
if(EXISTS ${root}/usr/bin/chiral-view)
    list(APPEND programs -dRecommends ${root}/usr/bin/chiral-view)
endif()
execute_process(COMMAND dpkg-shlibdeps -O --warnings=0 ${programs}
    WORKING_DIRECTORY ${CPACK_TOPLEVEL_DIRECTORY} OUTPUT_VARIABLE found COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE_RECURSE ${root}/DEBIAN)
foreach(field Depends Recommends)
    if(found MATCHES "shlibs:${field}=([^\n]+)")
        string(TOUPPER ${field} field)
        set(CPACK_DEBIAN_PACKAGE_${field} ${CMAKE_MATCH_1})
    endif()
endforeach()

foreach(plugin IN LISTS CPACK_CHIRAL_PLUGINS)
    file(REAL_PATH ${plugin} plugin)
    execute_process(COMMAND dpkg-query --search ${plugin}
        OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCH "^[^:]+" owner ${owner})
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${owner}")
endforeach()
