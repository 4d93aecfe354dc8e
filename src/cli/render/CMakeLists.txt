target_sources(chiral_cli PRIVATE
    batch.c
    catalog.c
    collage.c
    command.c
    crew.c
    files.c
    guard.c
    job.c
    keys.c
    manifest.c
    names.c
    overview.c
    pattern.c
    pictures.c
    progress.c
    record.c
    sheet.c
    task.c
    viewpoints.c
    worker.c
)
target_link_libraries(chiral_cli PRIVATE Threads::Threads)
