# What `cmake --install` gives. No file names the prefix, so an installed tree may be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR})

# The programs carry their own copy of the library.
install(TARGETS chiral_cli EXPORT chiral)
if(TARGET chiral_view)
    install(TARGETS chiral_view)
endif()
install(TARGETS chiral_shared chiral_static EXPORT chiral
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/chiral TYPE INCLUDE)

install(DIRECTORY scenes golden DESTINATION ${data}/chiral)
install(FILES docs/scene.schema.json DESTINATION ${data}/chiral)
install(FILES CHANGELOG.md LICENSE TYPE DOC)
install(FILES cmake/desktop/chiral.thumbnailer DESTINATION ${data}/thumbnailers)
install(FILES cmake/desktop/chiral.xml DESTINATION ${data}/mime/packages)

# The manual, whose links into the rest of the sources must lead to where those are installed.
set(manual ${CMAKE_INSTALL_DOCDIR}/manual)
file(RELATIVE_PATH to_data ${CMAKE_INSTALL_FULL_DOCDIR}/manual ${CMAKE_INSTALL_FULL_DATADIR}/chiral)
file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_DOCDIR}/manual ${CMAKE_INSTALL_FULL_INCLUDEDIR})
add_custom_target(chiral_manual ALL VERBATIM COMMAND ${CMAKE_COMMAND}
    -D from=${PROJECT_SOURCE_DIR}/docs -D to=${PROJECT_BINARY_DIR}/manual
    -D to_data=${to_data} -D to_headers=${to_headers} -P ${CMAKE_CURRENT_LIST_DIR}/Manual.cmake)
install(DIRECTORY docs/ DESTINATION ${manual} PATTERN *.md EXCLUDE PATTERN *.sh EXCLUDE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/manual/ DESTINATION ${manual})

# For find_package.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/chiral)
write_basic_package_version_file(chiral-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT chiral NAMESPACE chiral:: FILE chiral-targets.cmake DESTINATION ${package_folder})
install(FILES cmake/chiral-config.cmake cmake/GoldenTests.cmake
    ${PROJECT_BINARY_DIR}/chiral-config-version.cmake DESTINATION ${package_folder})

# For pkg-config. Outside /usr, programs need a run path to find the shared library, and the prefix
# is known only while installing.
file(RELATIVE_PATH headers_from_libraries
    ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN static_dependencies " " static_flags)
set(run_path "")
configure_file(cmake/chiral.pc.in pkgconfig/system/chiral.pc @ONLY)
set(run_path [[-Wl,-rpath,${libdir} ]])
configure_file(cmake/chiral.pc.in pkgconfig/elsewhere/chiral.pc @ONLY)
install(CODE [[
    set(chiral_place elsewhere)
    if(CMAKE_INSTALL_PREFIX MATCHES "^/usr$|/DEB/[^/]+/usr$")
        set(chiral_place system)
    endif()]])
install(FILES ${PROJECT_BINARY_DIR}/pkgconfig/\${chiral_place}/chiral.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The program writes its own man page and completion, from the table that it parses options with.
function(install_help form name folder)
    set(file ${PROJECT_BINARY_DIR}/help/${name})
    add_custom_command(OUTPUT ${file} COMMAND chiral_cli help --${form} > ${file}
        DEPENDS chiral_cli VERBATIM)
    target_sources(chiral_help PRIVATE ${file})
    install(FILES ${file} DESTINATION ${folder})
endfunction()

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    message(STATUS "Building without the man page and completion: no CMAKE_CROSSCOMPILING_EMULATOR")
    return()
endif()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/help)
add_custom_target(chiral_help ALL)
install_help(man chiral.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_help(bash chiral ${data}/bash-completion/completions)
install_help(zsh _chiral ${data}/zsh/site-functions)
install_help(fish chiral.fish ${data}/fish/vendor_completions.d)
if(TARGET chiral_view)
    file(CONFIGURE OUTPUT help/chiral-view.1 CONTENT ".so man1/chiral.1\n")
    install(FILES ${PROJECT_BINARY_DIR}/help/chiral-view.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
