# The targets that other projects use, under the names that find_package gives them too.

add_library(chiral_shared SHARED)
target_link_libraries(chiral_shared PRIVATE chiral_objects chiral_kernels)
target_link_options(chiral_shared PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
set_target_properties(chiral_shared PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

include(${CMAKE_CURRENT_LIST_DIR}/Static.cmake)

foreach(library chiral_shared chiral_static)
    target_include_directories(${library} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    set_target_properties(${library} PROPERTIES
        OUTPUT_NAME chiral
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
        EXCLUDE_FROM_ALL $<NOT:$<BOOL:${CHIRAL_INSTALL}>>)
endforeach()

set_target_properties(chiral_shared PROPERTIES EXPORT_NAME chiral)
set_target_properties(chiral_static PROPERTIES EXPORT_NAME static)
set_target_properties(chiral_cli PROPERTIES EXPORT_NAME cli)

# A project that holds this one gets the kind of library that it builds itself.
if(BUILD_SHARED_LIBS)
    add_library(chiral::chiral ALIAS chiral_shared)
else()
    add_library(chiral::chiral ALIAS chiral_static)
endif()
add_library(chiral::static ALIAS chiral_static)
add_executable(chiral::cli ALIAS chiral_cli)
