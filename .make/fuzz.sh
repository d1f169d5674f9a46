#!/usr/bin/env bash
# Fuzzes the parsers named as arguments, or all, for FUZZ_SECONDS each and FUZZ_JOBS at a time.
set -euo pipefail
cd "$(dirname "$0")/.."

out=builds/fuzz
parsers=("$@")
[ $# -gt 0 ] || parsers=(par toml palette kalles pasted png jpeg exr recipe arguments formula)

read -ra make <<<"${MAKE:-make}"
"${make[@]}" -s -f .make/build.mk VARIANT=release SANITIZE=1 TAG=fuzz CC=clang OPENCL=0 \
    CFLAGS=-fsanitize=fuzzer-no-link fuzzer
mkdir -p $out/{arguments,recipe,formula,jpeg}

# The setters are found sooner if the fuzzer knows their names.
{
    cat tests/fuzz/words.dict
    ./mandelbrot --help | grep -oE -- '--[a-z-]+' | sort -u | sed 's/--\(.*\)/"--\1="\n"\1 = "/'
} >$out/words.dict
# Every documented command and formula is a seed.
grep -hoP 'mandelbrot \K-.*' README.md docs/*.md | split --lines=1 --suffix-length=3 - $out/arguments/seed-
grep -hoP "(--formula '|\| \`)\K[^'\`]*z[^'\`]*" docs/formulas.md | split --lines=1 - $out/formula/seed-
# So is a recipe of each version, and one with each kind of fit.
cp tests/data/version*.recipe $out/recipe/
for picture in tests/data/version3*.png; do
    ./mandelbrot -q "$picture" --save "$out/recipe/${picture##*/}.recipe"
done
./mandelbrot -q -s 8x8 --color-period 9 -o $out/jpeg/ours.jpg
# Small files of samples: our own, and the same as each of the other programs' by hiding attributes.
if [[ " ${parsers[*]} " == *" exr "* ]]; then
    mkdir -p $out/exr
    cp tests/fuzz/tiny.exr $out/exr/ # uncompressed and with no survey, so most mutations matter
    ./mandelbrot -q -s 9x7 -i 50 -a 2 -o $out/exr/ours.exr
    ./mandelbrot -q -s 9x7 -i 1e12 -c 0.5,0.9 -z 20 -o $out/exr/long.exr
    LC_ALL=C sed s/mandelbrotChecksum/mandelbrot________/ $out/exr/ours.exr >$out/exr/unchecked.exr
    LC_ALL=C sed 's/mandelbrot\([RSC]\)/__________\1/g' $out/exr/long.exr >$out/exr/fraktaler.exr
    LC_ALL=C sed s/Fraktaler3/Fraktaler_/ $out/exr/fraktaler.exr >$out/exr/kalles.exr
fi

fuzz() {
    local log=$out/$1.log
    mkdir -p "$out/$1"
    if FUZZ_PARSER=$1 builds/release_sanitize_fuzz/fuzz_import \
        -max_total_time="${FUZZ_SECONDS:-120}" -timeout=10 \
        -dict="$out/words.dict" -artifact_prefix="$out/$1-" "$out/$1" tests/data/import \
        >"$log" 2>&1 </dev/null; then
        echo "$1: $(tail -n 1 "$log")"
    else
        tail -n 40 "$log"
        echo "$1: FAILED; see $log"
        return 1
    fi
}
export -f fuzz
export out
printf '%s\n' "${parsers[@]}" | xargs -P "${FUZZ_JOBS:-2}" -n 1 bash -c 'fuzz "$@"' fuzz
