# shellcheck shell=bash

DEBUG_BUILD=$ROOT/builds/mandelbrot_single_thread_debug

needs_debug_build() {
    needs_plain_build
    [[ -x $DEBUG_BUILD ]] || skip "make single_thread DEBUG=1 has not been run"
}

test_debug_build_starts_from_the_scalar_kernel() {
    needs_debug_build
    "$DEBUG_BUILD" -q -s 160x90 -j 4 --stats=json -o debug.ppm >stats
    [[ $(json kernel <stats) == scalar && $(json shortcuts <stats) == false ]]
    [[ $(json threads <stats) == 1 ]]
    mandelbrot -q -s 160x90 -o fast.ppm
    cmp debug.ppm fast.ppm
}

test_perf_sees_whole_stacks() {
    needs_debug_build
    needs perf
    perf record -q -e cpu-clock -o probe.data true 2>/dev/null || skip "perf is not permitted here"
    perf record -q -e cpu-clock -F 999 -g -o perf.data "$DEBUG_BUILD" -q
    perf script -i perf.data -F ip,sym | awk -v RS= '{ gsub(/[ \t\n]+/, " "); print }' >stacks
    local all whole
    all=$(wc -l <stacks)
    whole=$(grep -cw main stacks)
    ((whole * 100 >= all * 95)) || fail "$whole of $all stacks reach main"
    grep -q 'escape_time.* mandelbrot_iterate .* render_band .* pipeline_run .* main ' stacks
    grep -q ' colormap_apply .* main ' stacks
    grep -q ' png_encode .* main ' stacks
}

test_benchmark_climbs_the_ladder() {
    needs_plain_build
    mandelbrot --benchmark=json -j 2 >report
    grep -q '"rung": "naive"' report
    grep -q '"rung": "shortcuts"' report
    [[ $(grep -v naive report | grep -c '"matches_scalar": false') == 0 ]]
    [[ $(grep -c '"matches_scalar": true' report) -ge $(mandelbrot --list kernels | grep -vc opencl) ]]
}

test_flame_graph_starts_at_main() {
    needs_debug_build
    needs perf
    mkdir builds
    "$ROOT/.make/flamegraph.sh" "$DEBUG_BUILD" -s 640x360 2>log || skip "$(head -1 log)"
    grep -q '^main;.*;escape_time' builds/flamegraph.folded
    grep -q escape_time builds/flamegraph.svg
}
