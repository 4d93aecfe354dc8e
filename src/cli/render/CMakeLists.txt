target_sources(chiral_cli PRIVATE
    batch.c
    catalog.c
    command.c
    guard.c
    keys.c
    manifest.c
    names.c
    overview.c
    record.c
    single.c
    task.c
)
