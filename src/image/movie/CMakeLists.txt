target_sources(chiral_objects PRIVATE gif.c movie.c palette.c webp.c)

add_plugin(GIF_LIBRARY gif)
add_plugin(WEBPMUX_LIBRARY webpmux)
