# The programs see the public headers and nothing else of the library.

# What chiral and chiral-view have in common.
add_library(chiral_options STATIC
    draft.c
    heap.c
    help.c
    input.c
    json.c
    options.c
    pass_paint.c
    passes.c
    paths.c
    report.c
    request.c
    text.c
    values.c
    view.c
    view_camera.c
    view_command.c
    walk.c
)
target_link_libraries(chiral_options PUBLIC chiral_internal PkgConfig::jansson m resolv)
target_include_directories(chiral_options INTERFACE .)

add_executable(chiral_cli
    bench.c
    compare.c
    comparison.c
    convert.c
    help_completion.c
    help_man.c
    info.c
    info_print.c
    interrupts.c
    main.c
    outputs.c
)
target_link_libraries(chiral_cli PRIVATE chiral_options)
set_target_properties(chiral_cli PROPERTIES
    OUTPUT_NAME chiral
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_subdirectory(crew)
add_subdirectory(job)
add_subdirectory(match)
add_subdirectory(render)
add_subdirectory(test)
