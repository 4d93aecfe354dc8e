# For find_package(chiral): the libraries chiral::chiral and chiral::static, the program chiral::cli,
# and golden tests.
include("${CMAKE_CURRENT_LIST_DIR}/chiral-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/GoldenTests.cmake")
