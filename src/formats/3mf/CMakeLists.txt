target_sources(chiral_objects PRIVATE
    build.c
    layers.c
    mesh.c
    model.c
    package.c
    paint.c
    properties.c
    read.c
    slicer.c
    textures.c
    xml.c
    xml_record.c
    xml_scan.c
)

pkg_check_modules(expat REQUIRED IMPORTED_TARGET GLOBAL expat)
target_link_libraries(chiral_objects PRIVATE PkgConfig::expat)
chiral_add_plugin(ZIP_LIBRARY zip)
