#!/usr/bin/env bash
# include_order.sh ROOT: checks that layers point one way, and that the system and the libraries are known
# only where they belong.
set -euo pipefail
cd "$1"
status=0

# forbid REASON PATTERN FOLDER... fails for each C line below the folders that matches.
forbid() {
    local reason=$1 pattern=$2 found
    shift 2
    if found=$(grep -rnEs --include='*.[ch]' "$pattern" "$@") || [[ -n $found ]]; then
        printf '%s:\n%s\n' "$reason" "$found"
        status=1
    fi
}

# Each public header belongs to one layer.
base='assets|image|core|data|memory|containers|jobs|maths|profile|random|simd|sort|string_id'
sim='animation|scene|tilemap|clock|collections|debug|history|input|joints|messages|migration|mover|near|offer|past|physics|probe|query|flow|shape|snapshot|system|table|transform|tween|types|world'
view='camera|canvas|draw|look|sprite|text'
host='engine|game|keys|loading|rewind|saves|settings|tandem'

headers() {
    find include/tandem -regextype posix-extended -regex ".*/($1)\.h"
}

unplaced=$(find include/tandem -regextype posix-extended -type f ! -regex ".*/($base|$sim|$view|$host)\.h")
if [[ -n $unplaced ]]; then
    printf 'give each of these a layer in %s:\n%s\n' "$0" "$unplaced"
    status=1
fi
for header in include/tandem/*.h; do
    if [[ $header != */tandem.h ]] && ! grep -qs "\"${header#include/}\"" include/tandem/tandem.h; then
        echo "tandem.h lacks $header"
        status=1
    fi
done

include='^\s*#\s*include\s*["<]'
mapfile -t base_headers < <(headers "$base")
mapfile -t sim_headers < <(headers "$sim")
mapfile -t view_headers < <(headers "$view")
forbid "base includes a later layer" "$include((sim|view|host)/|tandem/($sim|$view|$host)\.h)" \
    src/base "${base_headers[@]}"
forbid "sim includes a later layer" "$include((view|host)/|tandem/($view|$host)\.h)" src/sim "${sim_headers[@]}"
forbid "view includes a later layer" "$include(host/|tandem/($host)\.h)" src/view "${view_headers[@]}"
forbid "a path that climbs hides the layer" "$include\.\./" include src tools examples
forbid "only the public API belongs here" "$include(base|sim|view|host)/" include examples
forbid "a public header includes more than C's own" '^\s*#\s*include\s*<([^s]|s[^t]|st[^dr])' include
forbid "only the view knows SDL and OpenGL" "$include(SDL|epoxy/|GL/|EGL/)" src/base src/sim src/host tools examples
forbid "only src/host/script knows Lua" "$include(lua|lauxlib|lualib|luajit)\.h" \
    --exclude-dir=script include src tools examples
forbid "only src/base/platform knows the system" \
    "$include(sys/|linux/|(unistd|pthread|threads|windows|dlfcn|fcntl|dirent|sched|spawn)\.h)|\b(_WIN32|__linux__)\b" \
    --exclude-dir=platform src tools examples
exit "$status"
