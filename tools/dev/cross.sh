# shellcheck shell=bash disable=SC2154
# ./dev arm64 and ./dev wine. The targets' libraries come from the machine's own Debian sources, through an
# apt whose whole state is in build/apt, so the system's configuration stays as it is.

private_apt() {
    local folder=$PWD/build/apt
    (cd "$folder/downloads" &&
        apt-get -q -o Dir::State="$folder/state" -o Dir::State::status=/dev/null -o Dir::Cache="$folder/cache" \
            -o Dir::Etc::SourceList="$folder/sources.list" -o Dir::Etc::SourceParts=/dev/null \
            -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)" \
            -o Acquire::Languages=none "$@")
}

# open_private_apt deb|deb-src
open_private_apt() {
    is_debian || fail "this command takes the target's libraries from apt, so it needs Debian"
    local release
    release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    rm -rf build/apt
    mkdir -p build/apt/{state/lists/partial,cache/archives/partial,downloads}
    # shellcheck disable=SC2016
    apt-get indextargets --no-release-info --format "$1"' $(REPO_URI) $(RELEASE) $(COMPONENT)' \
        'Created-By: Packages' "Release: $release" 'Component: main' | sort -u >build/apt/sources.list
    [[ -s build/apt/sources.list ]] || fail "apt has no source for the main part of $release"
    private_apt update || say "apt-get update failed for some sources; trying with the others"
}

# Each of the next two makes build/libraries/TARGET, which appears only when it is whole.

fetch_arm64_libraries() {
    local package packages=(libjansson{4,-dev} libzstd{1,-dev} libcmocka{0,-dev} "lib$luajit-5.1-"{2,dev}
        libexpat1{,-dev} libpng{16-16,-dev} libsqlite3-{0,dev} libturbojpeg0{,-dev} zlib1g{,-dev}
        libsndfile1{,-dev} libflac12 libmp3lame0 libmpg123-0 libogg0 libopus0 libvorbis0a libvorbisenc2)
    say "unpacking ${packages[*]} for arm64 into build/libraries/arm64"
    open_private_apt deb
    private_apt download "${packages[@]}"
    for package in build/apt/downloads/*.deb; do
        dpkg-deb --extract "$package" build/apt/root
    done
    # Some packages keep their library in /lib, and link to it by an absolute path, which would leave this root.
    local link libraries=build/apt/root/usr/lib/aarch64-linux-gnu
    [[ ! -d build/apt/root/lib/aarch64-linux-gnu ]] || mv build/apt/root/lib/aarch64-linux-gnu/* "$libraries"
    find "$libraries" -lname '/*' | while read -r link; do
        ln -sf "$(basename "$(readlink "$link")")" "$link"
    done
    mkdir -p build/libraries
    rm -rf build/libraries/arm64
    mv build/apt/root build/libraries/arm64
}

build_windows_libraries() {
    say "building Debian's sources of cmocka and zstd for Windows into build/libraries/windows"
    open_private_apt deb-src
    private_apt source --download-only cmocka libzstd
    mkdir -p build/apt/{cmocka,zstd} build/apt/root/{include,lib} build/libraries
    tar -xf build/apt/downloads/cmocka_*.orig.tar.?z -C build/apt/cmocka --strip-components=1
    cmake -S build/apt/cmocka -B build/apt/cmocka-build -G Ninja --log-level=WARNING -Wno-dev \
        --toolchain "$PWD/cmake/windows.cmake" -DCMAKE_BUILD_TYPE=Release -DWITH_STATIC_LIB=ON -DWITH_EXAMPLES=OFF
    cmake --build build/apt/cmocka-build --target cmocka-static
    cp build/apt/cmocka/include/cmocka.h build/apt/root/include
    cp build/apt/cmocka-build/src/libcmocka-static.a build/apt/root/lib/libcmocka.a
    tar -xf build/apt/downloads/libzstd_*.orig.tar.?z -C build/apt/zstd --strip-components=1
    # Its own build would want a C++ compiler.
    (cd build/apt/zstd/lib &&
        x86_64-w64-mingw32-gcc -O2 -DZSTD_DISABLE_ASM -c {common,compress,decompress}/*.c &&
        x86_64-w64-mingw32-ar rcs ../../root/lib/libzstd.a ./*.o &&
        cp zstd.h ../../root/include)
    rm -rf build/libraries/windows
    mv build/apt/root build/libraries/windows
}

dev_arm64() {
    need "${engine_packages[@]}" "${arm64_packages[@]}" locales
    [[ -f build/libraries/arm64/usr/lib/aarch64-linux-gnu/libz.so.1 ]] || fetch_arm64_libraries
    dev_build
    configure arm64 --toolchain cmake/arm64.cmake -DCMAKE_FIND_ROOT_PATH="$PWD/build/libraries/arm64" \
        -DTANDEM_VIEW=OFF -DTANDEM_REFERENCE="$PWD/build/release/bin/tandem"
    run_tests arm64 "$@"
}

dev_wine() {
    need "${engine_packages[@]}" "${wine_packages[@]}"
    [[ -f build/libraries/windows/lib/libzstd.a ]] || build_windows_libraries
    configure windows --toolchain cmake/windows.cmake -DCMAKE_FIND_ROOT_PATH="$PWD/build/libraries/windows" \
        -DCMAKE_PREFIX_PATH=/ -DTANDEM_VIEW=OFF -DTANDEM_HOST=OFF
    export LC_ALL=C.UTF-8 # Wine names files in the locale's encoding
    export WINEPREFIX=$PWD/build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
    # Tests that start together must not each try to make the prefix.
    wineboot --init >/dev/null 2>&1 || fail "Wine does not start; try: WINEPREFIX=$WINEPREFIX wineboot"
    run_tests windows "$@"
}
