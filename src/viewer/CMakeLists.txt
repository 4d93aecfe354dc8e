# All of the viewer but its window, so that the controls are tested without one.
add_library(chiral_controls STATIC
    choices.c
    controls.c
    document.c
    export.c
    hud.c
    keys.c
    loading.c
    measure.c
    pick.c
    picture.c
    playlist.c
    quality.c
    rig.c
    session.c
    watch.c
)
target_link_libraries(chiral_controls PUBLIC chiral_options Threads::Threads)

option(CHIRAL_VIEWER "Build chiral-view, if SDL2 is there" ${PROJECT_IS_TOP_LEVEL})
if(CHIRAL_VIEWER)
    pkg_check_modules(window IMPORTED_TARGET sdl2>=2.0.18 x11)
endif()
if(NOT CHIRAL_VIEWER OR NOT window_FOUND)
    message(STATUS "Building without the viewer")
    set_target_properties(chiral_controls PROPERTIES EXCLUDE_FROM_ALL ON)
    return()
endif()

add_executable(chiral_view density.c events.c main.c window.c)
target_link_libraries(chiral_view PRIVATE chiral_controls PkgConfig::window)
set_target_properties(chiral_view PROPERTIES
    OUTPUT_NAME chiral-view
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# So that `chiral view` can say what is missing. Any SDL2 but the system's is found by a run path
# that only the viewer has.
list(GET window_LINK_LIBRARIES 0 sdl)
cmake_path(GET sdl PARENT_PATH sdl_folder)
if(sdl MATCHES "\\.so$" AND sdl_folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
    chiral_read_soname(${sdl} soname)
    set_property(SOURCE ../cli/view_command.c TARGET_DIRECTORY chiral_options
        PROPERTY COMPILE_DEFINITIONS SDL_LIBRARY="${soname}")
endif()
