# Each folder adds its files and libraries to chiral_objects. Our own programs and tests link them as
# chiral_internal; cmake/Libraries.cmake makes the libraries that other projects link.
add_library(chiral_objects OBJECT)
target_include_directories(chiral_objects PUBLIC ${PROJECT_SOURCE_DIR}/include .)
target_link_libraries(chiral_objects PUBLIC Threads::Threads m)

add_subdirectory(base)
add_subdirectory(math)
add_subdirectory(simd)
add_subdirectory(image)
add_subdirectory(overlay)
add_subdirectory(scene)
add_subdirectory(match)
add_subdirectory(pipeline)
add_subdirectory(render)
add_subdirectory(formats)

add_library(chiral_internal STATIC)
target_link_libraries(chiral_internal PRIVATE chiral_objects chiral_kernels)
target_include_directories(chiral_internal PUBLIC ${PROJECT_SOURCE_DIR}/include)

add_subdirectory(cli)
add_subdirectory(viewer)
