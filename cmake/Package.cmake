# The targets `package`, a .deb, and `package_source`, an archive of the sources.

set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The chiral authors" CACHE STRING "The maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "software rasterizer with the same pixels everywhere")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION [[
chiral draws glTF, OBJ, STL, PLY and 3MF models and JSON scenes to PNG with no
GPU, driver or display. This package has the command, the viewer, a thumbnailer
and the C library with its headers. Only the viewer needs SDL2.]])
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)

# CPack's own shlibs come with scripts that call ldconfig, where Debian wants a trigger.
get_target_property(abi chiral_shared SOVERSION)
set(control ${PROJECT_BINARY_DIR}/control)
file(WRITE ${control}/shlibs "libchiral ${abi} chiral (>= ${PROJECT_VERSION})\n")
file(WRITE ${control}/triggers "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${control}/shlibs ${control}/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian/Prepare.cmake)
get_property(CPACK_CHIRAL_PLUGINS GLOBAL PROPERTY CHIRAL_PLUGINS)

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME chiral-${PROJECT_VERSION})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/SourceFiles.cmake)

include(CPack)
