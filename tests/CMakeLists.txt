pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

add_library(test_support INTERFACE)
target_include_directories(test_support INTERFACE .)
target_link_libraries(test_support INTERFACE chiral_internal PkgConfig::cmocka PkgConfig::codecs)
target_include_directories(test_support INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_support INTERFACE
    SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" SAMPLES_FOLDER="${CHIRAL_SAMPLES}")

# Each FOLDER/test_NAME.c is one cmocka program, FOLDER_NAME. The other C files in a folder are
# shared by its programs, and those in support/ by all.
file(GLOB shared CONFIGURE_DEPENDS support/*.c)
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(program IN LISTS programs)
    cmake_path(GET program PARENT_PATH folder)
    if(NOT TARGET ${folder}_support)
        file(GLOB helpers CONFIGURE_DEPENDS ${folder}/*.c)
        list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")
        add_library(${folder}_support STATIC ${helpers} ${shared})
        target_link_libraries(${folder}_support PUBLIC test_support)
    endif()
    string(REGEX REPLACE "/test_(.*)\\.c$" "_\\1" name ${program})
    add_executable(${name} ${program})
    target_link_libraries(${name} PRIVATE ${folder}_support)
    add_test(NAME ${name} COMMAND ${name})
endforeach()

# So that LeakSanitizer can see who called its malloc.
target_compile_options(memory_failure PRIVATE -fno-omit-frame-pointer)

add_subdirectory(bench)

target_link_libraries(image_movie PRIVATE gif webpdemux)
target_link_libraries(convert_support PUBLIC render_support)
add_subdirectory(sameness)
add_subdirectory(fuzz)
add_subdirectory(viewer)

target_compile_definitions(cli_support PUBLIC CHIRAL_PROGRAM="$<TARGET_FILE:chiral_cli>")
target_link_libraries(cli_support PUBLIC PkgConfig::jansson)
add_dependencies(cli_support chiral_cli)

# The manual's arm must give the picture of the scene file's.
add_executable(example_arm ${PROJECT_SOURCE_DIR}/docs/examples/arm.c)
target_link_libraries(example_arm PRIVATE chiral_internal)
add_test(NAME example_arm COMMAND example_arm)
add_test(NAME example_arm_picture
    COMMAND chiral_cli compare arm.png ${PROJECT_SOURCE_DIR}/golden/arm.png)
set_tests_properties(example_arm PROPERTIES FIXTURES_SETUP arm)
set_tests_properties(example_arm_picture PROPERTIES FIXTURES_REQUIRED arm)

# An outside program cannot load a sanitized library.
if(CHIRAL_INSTALL AND PROJECT_IS_TOP_LEVEL AND NOT CHIRAL_SANITIZE)
    add_subdirectory(install)
endif()
if(NOT CHIRAL_SANITIZE)
    add_subdirectory(docs)
    add_test(NAME schema COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scene_file/schema.sh
        $<TARGET_FILE:chiral_cli>)
endif()

add_test(NAME folder_order COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/folder_order.sh ${PROJECT_SOURCE_DIR})

add_test(NAME stairs_in_both_hands WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/golden
    COMMAND chiral_cli compare stairs-left-handed.png stairs-right-handed.png)
