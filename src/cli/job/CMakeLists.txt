# All that chiral render makes of one input. render/ runs one such job, or many.
target_sources(chiral_cli PRIVATE
    cameras.c
    collage.c
    dataset.c
    files.c
    job.c
    labels.c
    light_below.c
    naming.c
    pattern.c
    pictures.c
    sheet.c
    transforms.c
    viewpoints.c
)
target_link_libraries(chiral_cli PRIVATE Threads::Threads)
