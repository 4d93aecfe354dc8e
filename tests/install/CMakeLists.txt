# Each of these uses the existing build as someone outside the project would.
foreach(part programs help libraries subproject packages)
    add_test(NAME install_${part} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${part}.sh
        ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR})
    set_tests_properties(install_${part} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
