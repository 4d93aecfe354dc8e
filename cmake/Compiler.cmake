# The flags that all of chiral's own code is built with.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_definitions(_GNU_SOURCE)
if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

# Static.cmake needs machine code in the objects, whatever a packager or a parent project asks for.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
if(NOT PROJECT_IS_TOP_LEVEL OR CMAKE_C_FLAGS MATCHES "-flto")
    add_compile_options(-fno-lto)
endif()

# The same pixels everywhere: nothing is fused or reordered. gcc 12's vectoriser emits fused
# instructions despite -ffp-contract=off.
add_compile_options(-fno-fast-math -ffp-contract=off -fno-math-errno -fno-tree-vectorize)
add_compile_options($<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>)

add_compile_options(
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 -Wundef -Wvla
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
    $<$<BOOL:${CHIRAL_WERROR}>:-Werror>)

if(CHIRAL_SANITIZE)
    add_compile_options(-fsanitize=${CHIRAL_SANITIZE} -fno-sanitize-recover=all -g)
    add_link_options(-fsanitize=${CHIRAL_SANITIZE})
endif()
