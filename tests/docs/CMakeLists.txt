add_test(NAME docs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.py
    $<TARGET_FILE:chiral_cli> ${CMAKE_C_COMPILER} $<TARGET_FILE:chiral_shared>)
set_tests_properties(docs PROPERTIES ENVIRONMENT PYTHONDONTWRITEBYTECODE=1 TIMEOUT 120)

# So that the linter knows how to compile it.
add_library(docs_fragment OBJECT fragment.c)
target_link_libraries(docs_fragment PRIVATE test_support)
