target_sources(chiral_objects PRIVATE
    camera_file.c
    foreign.c
    format.c
    geometry_checks.c
    json.c
    json_advice.c
    json_parse.c
    json_skim.c
    json_table.c
    load.c
    name_table.c
    reader.c
    side_file.c
    text.c
    uv_placement.c
)

pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson)
target_link_libraries(chiral_objects PUBLIC PkgConfig::jansson)

add_subdirectory(3mf)
add_subdirectory(gltf)
add_subdirectory(mesh)
add_subdirectory(obj)
add_subdirectory(ply)
add_subdirectory(scene_file)
add_subdirectory(stl)
add_subdirectory(write)
