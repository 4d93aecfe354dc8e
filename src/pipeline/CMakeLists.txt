# One source, compiled once for each instruction set. render/isa.c chooses among them at run time.
set(stages
    ../image/filter/levels.c
    ../image/filter/panorama.c
    ../image/filter/prefilter.c
    ambient.c
    assemble.c
    attributes.c
    background.c
    bin.c
    blend.c
    clip.c
    collect.c
    film.c
    interpolate.c
    kernels.c
    light.c
    measure.c
    occlude.c
    pack.c
    rasterize.c
    resolve.c
    sample.c
    shade.c
    shadow.c
    sift.c
    specks.c
    surface.c
    surfaces.c
    surroundings.c
    tile.c
    transmission.c
)

add_library(chiral_pipelines INTERFACE)

function(add_pipeline isa)
    add_library(chiral_${isa} OBJECT ${stages})
    target_include_directories(chiral_${isa} PRIVATE ${PROJECT_SOURCE_DIR}/include ..)
    target_compile_options(chiral_${isa} PRIVATE ${ARGN})
    target_sources(chiral_pipelines INTERFACE $<TARGET_OBJECTS:chiral_${isa}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    add_pipeline(neon)
else()
    add_pipeline(sse2 -mno-avx)
    add_pipeline(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt -mno-avx512f)
    add_pipeline(avx512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mbmi -mbmi2 -mpopcnt)
endif()
