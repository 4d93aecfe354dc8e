target_sources(chiral_objects PRIVATE
    assemble.c
    attributes.c
    chunks.c
    join.c
    repair.c
)
