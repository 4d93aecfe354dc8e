# A kernel is one source that is compiled once for each instruction set. targets.c chooses among the
# results at run time.
target_sources(chiral_objects PRIVATE targets.c)

add_library(chiral_kernel_sources INTERFACE)
add_library(chiral_kernels INTERFACE)

function(add_kernel_sources)
    target_sources(chiral_kernel_sources INTERFACE ${ARGN})
endfunction()

function(add_instruction_set isa)
    add_library(chiral_${isa} OBJECT)
    target_link_libraries(chiral_${isa} PRIVATE chiral_kernel_sources)
    target_include_directories(chiral_${isa} PRIVATE ${PROJECT_SOURCE_DIR}/include ..)
    target_compile_options(chiral_${isa} PRIVATE ${ARGN})
    target_sources(chiral_kernels INTERFACE $<TARGET_OBJECTS:chiral_${isa}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    add_instruction_set(neon)
else()
    add_instruction_set(sse2 -mno-avx)
    add_instruction_set(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt -mno-avx512f)
    add_instruction_set(avx512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mbmi -mbmi2 -mpopcnt)
endif()
