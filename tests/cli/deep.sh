# shellcheck shell=bash

# The centre is parabolic, so the reference neither ends nor settles.
ENDLESS_REFERENCE=(-s 8x8 -c '-0.75,0' -i 1e15)

test_naive_kernel_refuses_deep_views() {
    expect_error 2 "--kernel naive" -k naive -z 1e20
    expect_files
}

test_interrupt_stops_the_reference() {
    needs_deep_zoom
    local status=0
    "${PROGRAM[@]}" "${ENDLESS_REFERENCE[@]}" -z 1e100000 -o a.png &
    wait_for_output
    kill -INT $!
    wait $! || status=$?
    ((status == 130))
    expect_files
}

test_reference_without_memory_is_an_error() {
    needs_deep_zoom
    needs_plain_build
    (
        ulimit -v 100000
        expect_error 1 "could need" "${ENDLESS_REFERENCE[@]}" -z 1e30 -j 1
    )
    expect_files
}

test_dry_run_forecasts_an_endless_reference() {
    needs_deep_zoom
    timeout 60 "${PROGRAM[@]}" "${ENDLESS_REFERENCE[@]}" -z 1e30 --dry-run >estimate 2>warning
    grep -q '^reference  *up to 1e+15 iterations' estimate
    grep -q '^memory  *up to .* TB' estimate
    grep -q 'can be spared' warning
    timeout 60 "${PROGRAM[@]}" -s 8x8 -z 1e100000 --dry-run | grep -q '^time  *up to'
}

# The clock decides what is slow, so stopping the program makes a short orbit count as slow.
draw_slowly() {
    "${PROGRAM[@]}" -s 8x8 -c 0.25,0 -z 1e30 -i 1e7 -j 1 -q "$@" &
    wait_for_output
    for _ in 1 2 3; do
        kill -STOP $!
        sleep 1.1
        kill -CONT $!
        sleep 0.03
    done
    wait $!
}

test_slow_orbits_are_cached_unless_refused() {
    needs_deep_zoom
    needs_plain_build
    export XDG_CACHE_HOME=$PWD/cache
    draw_slowly --no-cache -o a.png
    expect_files a.png
    draw_slowly -o b.png
    compgen -G 'cache/mandelbrot/*' >/dev/null
    "${PROGRAM[@]}" -s 8x8 -c 0.25,0 -z 1e30 -i 1e7 -q -o c.png
    cmp a.png b.png
    cmp a.png c.png
}
