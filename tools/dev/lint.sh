# shellcheck shell=bash disable=SC2154
# ./dev lint and ./dev format.

# The files given, or all of the project's.
chosen_files() {
    if (($# > 0)); then
        printf '%s\n' "$@"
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
    if ! output=$(clang-tidy --quiet "$file" "${how[@]}" 2>&1); then
        grep -v ' generated\.$' <<<"$output"
        return 1
    fi
}

dev_lint() {
    need "${all_test_packages[@]}" "${bench_packages[@]}" "${lint_packages[@]}"
    CC=clang CXX=clang++ configure lint -DTANDEM_BENCH=ON
    local files failed=()
    files=$(chosen_files "$@")
    export -f tidy_file

    sed -En '/\.(c|h|cpp)$/p' <<<"$files" | xargs -rd '\n' clang-format --dry-run --Werror ||
        failed+=(clang-format)
    sed -En '/\.sh$|^dev$|^\.ci\/run$/p' <<<"$files" | xargs -rd '\n' shellcheck --external-sources ||
        failed+=(shellcheck)
    # shellcheck disable=SC2016
    sed -n '/\.c$/p' <<<"$files" | xargs -rd '\n' -n 1 -P "$(nproc)" bash -c 'tidy_file "$0"' ||
        failed+=(clang-tidy)

    ((${#failed[@]} == 0)) || fail "lint failed: ${failed[*]}"
    say "lint passed"
}

dev_format() {
    need clang-format
    chosen_files "$@" | sed -En '/\.(c|h|cpp)$/p' | xargs -rd '\n' clang-format -i
}
