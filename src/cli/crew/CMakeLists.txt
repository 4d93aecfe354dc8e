# How render and test get through many inputs.
target_sources(chiral_cli PRIVATE
    crew.c
    progress.c
    worker.c
)
