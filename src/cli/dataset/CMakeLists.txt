target_sources(chiral_cli PRIVATE
    cameras.c
    dataset.c
    labels.c
    transforms.c
)
