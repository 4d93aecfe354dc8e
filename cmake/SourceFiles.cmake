# CPack reads this as it starts. It keeps whatever was built or rendered in the checkout out of the
# source archive.
if(NOT CPACK_INSTALLED_DIRECTORIES)
    return()
endif()
list(GET CPACK_INSTALLED_DIRECTORIES 0 top)
file(GLOB strays RELATIVE ${top} ${top}/*)
list(REMOVE_ITEM strays .ci .clang-format .clang-tidy .gitignore CHANGELOG.md CMakeLists.txt LICENSE
    README.md cmake docs golden include scenes setup.sh src tests)
list(TRANSFORM strays PREPEND ${top}/)
list(TRANSFORM strays REPLACE "[][+.*?^$()|\\]" "\\\\\\0")
list(TRANSFORM strays REPLACE "^.+$" "^\\0(/|$)" OUTPUT_VARIABLE CPACK_IGNORE_FILES)

# Some test cases have names that CPack cannot read in an ASCII locale.
set(ENV{LC_ALL} C.UTF-8)
