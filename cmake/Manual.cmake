# Copies the manual's pages from the folder `from` to the folder `to`, with their links as they must
# be once installed. `to_data` and `to_headers` are the ways from the installed manual. A link to
# what is not installed becomes its text.
file(REMOVE_RECURSE ${to})
file(GLOB pages RELATIVE ${from} ${from}/*.md)
foreach(page IN LISTS pages)
    file(READ ${from}/${page} text)
    string(REGEX REPLACE "]\\(\\.\\./(golden|scenes)" "](<data>/\\1" text "${text}")
    string(REPLACE "](../include" "](<headers>" text "${text}")
    string(REGEX REPLACE "\\[([^][]*)]\\((\\.\\./[^)]*|[^):]*\\.sh)\\)" "\\1" text "${text}")
    string(REPLACE "](<data>" "](${to_data}" text "${text}")
    string(REPLACE "](<headers>" "](${to_headers}" text "${text}")
    file(WRITE ${to}/${page} "${text}")
endforeach()
