target_sources(chiral_objects PRIVATE gif.c movie.c palette.c webp.c)

chiral_add_plugin(GIF_LIBRARY gif)
chiral_add_plugin(WEBPMUX_LIBRARY webpmux)
