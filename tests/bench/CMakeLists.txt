# Built with the tests so that it keeps compiling, but run only by hand: see ./run.
pkg_check_modules(opengl IMPORTED_TARGET egl glesv2)
if(opengl_FOUND)
    add_executable(chiral_bench
        batches.c
        calls.c
        commands.c
        feature_workloads.c
        frames.c
        generate.c
        main.c
        measure.c
        peer.c
        peer_context.c
        peer_shader.c
        process.c
        scale.c
        workloads.c
    )
    target_compile_definitions(chiral_bench PRIVATE CHIRAL_PROGRAM="$<TARGET_FILE:chiral_cli>")
    add_dependencies(chiral_bench chiral_cli)
    target_link_libraries(chiral_bench PRIVATE image_support PkgConfig::opengl)
endif()

add_executable(chiral_growth growth.c)
target_link_libraries(chiral_growth PRIVATE formats_support)
