# shellcheck shell=bash disable=SC2154
# ./dev lint and ./dev format.

# The files given, or all of the project's.
chosen_files() {
    if (($# > 0)); then
        realpath --canonicalize-existing --relative-base=. -- "$@"
    else
        find dev .ci include src tools tests bench examples -type f | sort
    fi
}

# Runs clang-tidy on one file, and prints only its findings.
tidy_file() {
    local file=$1 how output
    local flags=(-std=gnu17 -Wall -Wextra -Iinclude -Isrc -DTD_DEVELOPMENT=1)
    if [[ $file == */windows/* ]]; then
        how=(-- --target=x86_64-w64-mingw32 --sysroot=/usr/x86_64-w64-mingw32 -DTD_BUILDING_ENGINE "${flags[@]}")
    elif grep -qF "\"$PWD/$file\"" build/lint/compile_commands.json; then
        how=(-p build/lint --extra-arg=-Wno-unknown-warning-option)
    elif [[ $file == bench/* ]]; then
        echo "not checked, as the peer that it drives is not installed: $file"
        return
    else
        how=(-- "${flags[@]}")
    fi
    # The analyser spends nearly all its time in the few functions whose paths it cannot exhaust.
    local nodes=22500
    [[ ${TANDEM_THOROUGH:-OFF} == OFF ]] || nodes=225000
    local bound=(--extra-arg={-Xclang,-analyzer-config,-Xclang,"max-nodes=$nodes"})
    if ! output=$(clang-tidy --quiet "${bound[@]}" "$file" "${how[@]}" 2>&1); then
        grep -v ' generated\.$' <<<"$output"
        return 1
    fi
}

language_server_version=3.17.1

# Prints the path of lua-language-server, which Debian lacks: the one on PATH, or else conda-forge's in build/.
language_server() {
    command -v lua-language-server && return
    local folder=$PWD/build/lua-language-server-$language_server_version
    if [[ ! -x $folder/bin/lua-language-server ]]; then
        command -v micromamba >/dev/null ||
            fail "checking Lua's types needs lua-language-server $language_server_version. Put it on PATH (it is" \
                "in conda-forge, Homebrew and its project's releases), or put micromamba on PATH (it is in" \
                "Homebrew and its project's releases), with which ./dev installs it into build/"
        say "installing lua-language-server $language_server_version into build/ with micromamba"
        micromamba create -q -y -p "$folder" -c conda-forge "lua-language-server=$language_server_version" >&2 ||
            fail "could not install lua-language-server"
    fi
    echo "$folder/bin/lua-language-server"
}

# check_types SETTINGS FILES checks the Lua that SETTINGS do not ignore, and prints what it finds in FILES.
check_types() {
    local settings=$1 files=$2 scratch=$PWD/build/lint/lua server output
    [[ -n $files ]] || return 0
    server=$(language_server) || return 1
    output=$("$server" --check="$PWD" --configpath="$PWD/$settings" --checklevel=Warning \
        --logpath="$scratch/log" --metapath="$scratch/meta" 2>&1 | tr '\r' '\n' | sed 's/\x1b\[[0-9;]*m//g') || true
    if [[ $output != *"Diagnosis complete"* ]]; then
        echo "$output"
        return 1
    fi
    # A finding starts with its place, ends with an empty line, and may be repeated.
    FILES=$files awk '
        BEGIN { count = split(ENVIRON["FILES"], names, "\n"); while (count) chosen[names[count--]] }
        /^[^ ].*\.lua:[0-9]+:[0-9]+ / {
            showing = (substr($0, 1, index($0, ".lua:") + 3) in chosen) && !seen[$0]++
            found += showing
        }
        /^ *$/ { showing = 0 }
        showing { print }
        END { exit found > 0 }' <<<"$output"
}

# These two add the names of the checks that fail to `failed`.

lint_lua() {
    local files
    files=$(sed -n '/\.lua$/p' <<<"$1")
    [[ -n $files ]] || return 0
    need "${lua_lint_packages[@]}"
    xargs -d '\n' luacheck --quiet --no-color <<<"$files" || failed+=(luacheck)
    local engine='^(src/host/script/lua|tools/apigen)/' games='^(src/host/script/editor|examples|tools/cli)/'
    check_types .luarc.json "$(grep -E "$engine" <<<"$files")" || failed+=(lua-language-server)
    # Games are checked as their authors' editors would, which tests the annotations too.
    check_types tools/dev/games.luarc.json "$(grep -E "$games" <<<"$files")" || failed+=(lua-language-server)
}

lint_c_and_scripts() {
    local files=$1
    grep -vq '\.lua$' <<<"$files" || return 0
    need "${all_test_packages[@]}" "${bench_packages[@]}" "${lint_packages[@]}"
    CC=clang CXX=clang++ configure lint -DTANDEM_BENCH=ON
    export -f tidy_file

    sed -En '/\.(c|h|cpp)$/p' <<<"$files" | xargs -rd '\n' clang-format --dry-run --Werror ||
        failed+=(clang-format)
    sed -En '/\.sh$|^dev$|^\.ci\/run$/p' <<<"$files" | xargs -rd '\n' shellcheck --external-sources ||
        failed+=(shellcheck)
    # shellcheck disable=SC2016
    sed -n '/\.c$/p' <<<"$files" | xargs -rd '\n' -n 1 -P "$(nproc)" bash -c 'tidy_file "$0"' ||
        failed+=(clang-tidy)
}

dev_lint() {
    local files failed=()
    files=$(chosen_files "$@")
    (($# > 0)) || dev_apigen --check || failed+=(apigen)
    lint_lua "$files"
    lint_c_and_scripts "$files"
    ((${#failed[@]} == 0)) || fail "lint failed: ${failed[*]}"
    say "lint passed"
}

dev_format() {
    need clang-format
    chosen_files "$@" | sed -En '/\.(c|h|cpp)$/p' | xargs -rd '\n' clang-format -i
}
