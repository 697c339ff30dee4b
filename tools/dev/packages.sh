# shellcheck shell=bash disable=SC2034
# The Debian packages that the commands of ./dev need, and their installation.

# Debian 12's plain LuaJIT, of March 2022, miscompiles `next` on x86-64 and loops on arm64. Its luajit2 has the fixes.
luajit=luajit
grep -qsx VERSION_CODENAME=bookworm /etc/os-release && luajit=luajit2

engine_packages=(gcc libc6-dev binutils cmake ninja-build pkg-config libjansson-dev libxxhash-dev libzstd-dev
    "lib$luajit-5.1-dev" libexpat1-dev libpng-dev libsndfile1-dev libsqlite3-dev libturbojpeg0-dev zlib1g-dev)
view_packages=(libsdl2-dev libepoxy-dev libgl1 libegl1 libgl1-mesa-dri)
test_packages=(libcmocka-dev libmpfr-dev "$luajit" locales xvfb xauth xdotool mold)
all_test_packages=("${engine_packages[@]}" "${view_packages[@]}" "${test_packages[@]}")
lua_lint_packages=(lua-check "$luajit")
bench_packages=(g++ libtbb-dev libchipmunk-dev)
lint_packages=(clang clang-format clang-tidy shellcheck mingw-w64-x86-64-dev libomp-dev)
arm64_packages=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)
wine_packages=(gcc-mingw-w64-x86-64 wine wine64 xz-utils)

is_debian() {
    grep -Eqs '^ID(_LIKE)?=.*(debian|ubuntu)' /etc/os-release
}

# need PACKAGE... installs those that are missing.
need() {
    if ! is_debian; then
        say "this is not Debian or Ubuntu; if the build fails, install your system's equivalents of: $*"
        return
    fi
    local package missing=() root=()
    for package; do
        dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "there is no sudo; as root, run: apt-get install ${missing[*]}"
        root=(sudo)
    fi
    say "installing ${missing[*]}${root:+ with sudo}"
    local apt=("${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=120)
    # One broken source of somebody else's packages should not stop the installation.
    "${apt[@]}" update || say "apt-get update failed; trying with the lists as they are"
    "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" || fail "could not install ${missing[*]}"
}
