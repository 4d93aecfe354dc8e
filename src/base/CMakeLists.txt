target_sources(chiral_objects PRIVATE
    core.c
    cores.c
    error.c
    file_read.c
    file_replace.c
    memory.c
    plugin.c
    pool.c
    radix_sort.c
    suggest.c
)
target_link_libraries(chiral_objects PUBLIC ${CMAKE_DL_LIBS})
target_compile_definitions(chiral_objects PRIVATE CHIRAL_VERSION="${PROJECT_VERSION}")
