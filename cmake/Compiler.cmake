# The flags that all of chiral's own code is built with.

if(NOT (CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 16) AND
   NOT (CMAKE_C_COMPILER_ID STREQUAL "Clang" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 22))
    message(FATAL_ERROR "chiral needs GCC 16 or Clang 22, but ${CMAKE_C_COMPILER} is "
        "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}. Name another in CC and CXX, and "
        "configure again with --fresh.")
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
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

# The same pixels everywhere: nothing is fused or reordered. The vectoriser is left out because it
# has emitted fused instructions despite -ffp-contract=off.
add_compile_options(-fno-fast-math -ffp-contract=off -fno-math-errno -fno-tree-vectorize)
add_compile_options($<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>)

add_compile_options(
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 -Wundef -Wvla
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
    $<$<C_COMPILER_ID:Clang>:-Wno-enum-float-conversion>) # Enums name our whole numbers.

if(CHIRAL_SANITIZE)
    add_compile_options(-fsanitize=${CHIRAL_SANITIZE} -fno-sanitize-recover=all -g1)
    add_link_options(-fsanitize=${CHIRAL_SANITIZE})
endif()
