target_sources(chiral_cli PRIVATE
    collage.c
    command.c
    files.c
    job.c
    pattern.c
    pictures.c
    progress.c
    viewpoints.c
)
target_link_libraries(chiral_cli PRIVATE Threads::Threads)
