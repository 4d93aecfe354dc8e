target_sources(chiral_objects PRIVATE
    accessors.c
    animations.c
    attachments.c
    buffers.c
    container.c
    document.c
    draco.c
    elements.c
    extensions.c
    hierarchy.c
    material_fields.c
    materials.c
    meshes.c
    meshopt.c
    node_list.c
    nodes.c
    read.c
    skins.c
    textures.c
    uri.c
    vertices.c
)

# libresolv, a part of the C library, decodes base64.
target_link_libraries(chiral_objects PUBLIC resolv)
chiral_add_plugin(MESHOPT_LIBRARY meshoptimizer)

# Loading libdraco and the C++ runtime would cost every run a millisecond, so both are linked from
# their archives, and programs stay C programs.
option(CHIRAL_DRACO "Read Draco-compressed glTF, if libdraco and a C++ compiler are there" ON)
if(CHIRAL_DRACO)
    include(CheckLanguage)
    check_language(CXX)
    find_library(DRACO_ARCHIVE libdraco.a)
endif()
if(CHIRAL_DRACO AND CMAKE_CXX_COMPILER AND DRACO_ARCHIVE)
    enable_language(CXX)
    add_library(chiral_draco STATIC draco_decoder.cpp)
    set_target_properties(chiral_draco PROPERTIES
        CXX_STANDARD 23 CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF CXX_VISIBILITY_PRESET hidden)
    target_include_directories(chiral_draco PRIVATE
        ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(chiral_draco PRIVATE ${DRACO_ARCHIVE})
    if(PROJECT_IS_TOP_LEVEL AND NOT CHIRAL_SANITIZE)
        target_link_libraries(chiral_draco PRIVATE -l:libstdc++.a -static-libgcc)
    else()
        # Sanitizers, and a C++ project that holds this one, need the shared runtime.
        target_link_libraries(chiral_draco PRIVATE stdc++)
        target_compile_options(chiral_draco PRIVATE -fno-sanitize=vptr)
    endif()
    target_compile_definitions(chiral_objects PRIVATE HAVE_DRACO)
    target_link_libraries(chiral_objects PRIVATE chiral_draco)
else()
    message(STATUS "Building without Draco")
endif()
