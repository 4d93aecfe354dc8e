#!/bin/bash
# Each folder of src/ is in the table of docs/architecture.md, and includes from none that comes
# later there. The programs come last, and the build shows them only the public headers.
# Usage: folder_order.sh SOURCE_FOLDER
set -euo pipefail
cd "$1"

# shellcheck disable=SC2016 # The backquotes are Markdown's.
mapfile -t folders < <(sed -n '/^## Folders/,/^## /p' docs/architecture.md |
    grep '^| `' | cut -d '|' -f 2 | grep -oE '[a-z0-9_]+')

echo "The table lists the folders of src/."
diff <(printf '%s\n' "${folders[@]}" | sort) \
    <(find src -mindepth 1 -maxdepth 1 -type d -printf '%f\n' | sort)

echo "No include points down the table."
status=0
for ((i = 0; i + 1 < ${#folders[@]}; i++)); do
    later=$(IFS='|' && echo "${folders[*]:i+1}")
    if grep -rnE "^ *# *include *[\"<](\.\./)*($later)/" "src/${folders[i]}"; then
        status=1
    fi
done
exit "$status"
