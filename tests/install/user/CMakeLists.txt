# An outside project. It holds chiral if CHIRAL_SOURCE names its folder, and else finds it.
cmake_minimum_required(VERSION 4.4)
project(user C CXX)
enable_testing()

if(CHIRAL_SOURCE)
    add_subdirectory(${CHIRAL_SOURCE} chiral)
else()
    find_package(chiral 0.1 REQUIRED)
endif()

add_executable(in_c user.c)
target_link_libraries(in_c PRIVATE chiral::static)

configure_file(user.c user.cpp COPYONLY)
add_executable(in_cpp ${PROJECT_BINARY_DIR}/user.cpp)
target_link_libraries(in_cpp PRIVATE chiral::chiral)

chiral_add_golden_test(looks INPUTS model.obj GOLDEN "my goldens" OPTIONS --size 32x32)
