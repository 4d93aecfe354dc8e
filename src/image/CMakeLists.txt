target_sources(chiral_objects PRIVATE
    color.c
    compare.c
    decode.c
    decode_bitmap.c
    decode_jpeg.c
    decode_png.c
    decode_webp.c
    diff.c
    encode_depth.c
    encode_npy.c
    encode_png.c
    environment.c
    png_band.c
    radiance.c
)
add_kernel_sources(filter/levels.c filter/panorama.c filter/prefilter.c)

pkg_check_modules(codecs REQUIRED IMPORTED_TARGET GLOBAL libjpeg spng libwebp libdeflate zlib)
target_link_libraries(chiral_objects PRIVATE PkgConfig::codecs)

# stb is compiled in from its headers: its shared library has settings that any user can change.
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
target_include_directories(chiral_objects SYSTEM PRIVATE ${STB_INCLUDE_DIR})
set_source_files_properties(decode_bitmap.c png_band.c TARGET_DIRECTORY chiral_objects
    PROPERTIES COMPILE_OPTIONS -Wno-unused-function)

# These loop over bytes, with no floating point for the vectoriser to fuse.
set_property(SOURCE compare.c diff.c encode_png.c png_band.c radiance.c
    TARGET_DIRECTORY chiral_objects APPEND PROPERTY COMPILE_OPTIONS -ftree-vectorize)

add_subdirectory(movie)
