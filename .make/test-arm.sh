#!/usr/bin/env bash
# Cross-builds for 64-bit Arm and runs the tests under qemu-user. This shows that the Arm kernels
# are right, and nothing about their speed.
set -euo pipefail
read -ra make <<<"${MAKE:-make}"
cc=aarch64-linux-gnu-gcc
sysroot=$PWD/builds/arm64
PACKAGES=(libpng-dev libpng16-16 zlib1g-dev zlib1g libcmocka-dev libcmocka0
    libgmp-dev libgmp10 libmpfr-dev libmpfr6)

if ! command -v $cc >/dev/null || ! command -v qemu-aarch64 >/dev/null; then
    echo "This needs: sudo apt-get install gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user" >&2
    exit 1
fi

# apt keeps the arm64 lists under builds/, so this needs no root and leaves the system alone.
unpack_libraries() {
    local state=$sysroot/apt
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state"
        -o "APT::Sandbox::User=$(id -un)")
    mkdir -p "$state/lists/partial"
    touch "$state/status"
    "${apt[@]}" update
    (cd "$state" && "${apt[@]}" download "${PACKAGES[@]}")
    for package in "$state"/*.deb; do
        dpkg-deb -x "$package" "$sysroot"
    done
    rm -rf "$state"
    echo "${PACKAGES[*]}" >"$sysroot/packages"
}
[[ $(cat "$sysroot/packages" 2>/dev/null) == "${PACKAGES[*]}" ]] || unpack_libraries

libraries=$sysroot/usr/lib/aarch64-linux-gnu
search=$libraries:$sysroot/lib/aarch64-linux-gnu
build=("${make[@]}" --no-print-directory -f .make/build.mk VARIANT=release TAG=arm64 "CC=$cc"
    MINIMAL=1 OPENMP=1 MPFR=1 CFLAGS=-g0
    "CPPFLAGS=-isystem $sysroot/usr/include -isystem $sysroot/usr/include/aarch64-linux-gnu"
    "LDFLAGS=-L$libraries -Wl,--disable-new-dtags,-rpath,$search")
"${build[@]}" tests

emulate() { echo "qemu-aarch64 -L /usr/aarch64-linux-gnu -cpu $1"; }

# SVE is a hundred times slower to emulate, so it gets only the suites in which the kernel matters.
# qemu counts a vector's length in bytes.
test_sve() {
    local bytes
    for bytes in 16 32 64; do
        echo "== SVE at $((8 * bytes)) bits"
        EMULATOR=$(emulate "max,sve-default-vector-length=$bytes") SCRIPTS='' tests/run.sh \
            builds/mandelbrot_release_arm64 builds/release_arm64/tests/test_{kernels,digests} || return
    done
}

test_sve >builds/test-sve.log 2>&1 &
status=0
echo "== without SVE"
EMULATOR=$(emulate neoverse-n1) "${build[@]}" check || status=1
wait $! || status=1
cat builds/test-sve.log
exit $status
