# shellcheck shell=bash

# Open MPI's settings for a small test machine; MPICH needs none.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
MPI_PROGRAM=${MPI_PROGRAM:-$ROOT/builds/mandelbrot_mpi}

launch() { timeout 60 "${MPIEXEC:-mpiexec}" "$@"; }

# same_on_all_ranks FILE OPTION...
same_on_all_ranks() {
    local file=$1 ranks
    shift
    mandelbrot -q "$@" -o "expected-$file"
    for ranks in 1 2 5; do
        launch -n $ranks "$MPI_PROGRAM" -q "$@" -o "$file"
        cmp "expected-$file" "$file"
        rm "$file"
    done
}

test_shallow_still() { same_on_all_ranks a.png --view seahorse -s 1001x701 -a 2 --coloring histogram; }

test_bottom_up_still() { same_on_all_ranks a.bmp -s 1001x701 -j 2 --crop 900x650+7+9; }

test_jpeg_still() { same_on_all_ranks a.jpg -s 1001x701 -j 2; }

test_deep_still() { same_on_all_ranks a.npy --view abyss -s 640x360 --data distance; }

test_a_hybrid() { same_on_all_ranks a.npy --formula 'celtic; z^3 + c' --julia -0.5,0.6 -s 640x360; }

test_an_exr_is_written_and_read_back() {
    needs_library OPENEXR
    same_on_all_ranks a.exr --view seahorse -s 640x360 -a 2
    same_on_all_ranks a.png expected-a.exr -p ember --shade relief
}

test_video() { same_on_all_ranks a.y4m --view rosette -s 96x54 --frames 90; }

test_video_with_a_moving_camera() {
    same_on_all_ranks a.y4m --view seahorse -s 64x36 --frames 40 --ease --spin 90 --hold 0.3 \
        --color-cycle 0.5
}

test_video_with_a_pace_or_a_path() {
    same_on_all_ranks a.y4m --view seahorse -s 64x36 --frames 40 --pace auto
    same_on_all_ranks b.y4m --julia 0,1 --julia-from 0,0.5 -s 64x36 --frames 9 --zoom-from 0.5 \
        --pace 0.1:1
}

test_a_deep_video() {
    same_on_all_ranks a.y4m --view abyss -s 48x28 --frames 20 --ease
    same_on_all_ranks a.y4m --view abyss -s 48x28 --frames 9 -i auto --every-frame
}

test_numbered_frames_resume() {
    mkdir one many
    mandelbrot -q -s 64x36 -z 30 --frames 12 --every-frame -o one/%d.png
    cp one/[0-4].png many
    launch -n 3 "$MPI_PROGRAM" -s 64x36 -z 30 --frames 12 --every-frame -o many/%d.png 2>log
    grep -q '5 already there' log
    diff -r one many
}

test_only_rank_0_needs_the_files() {
    mkdir elsewhere
    printf '255 0 0\n0 0 0\n' >red.map
    mandelbrot --view valley -s 640x360 --save spot.txt
    mandelbrot -q spot.txt -p red.map -o expected.png
    local options=("$MPI_PROGRAM" -q spot.txt -p red.map -o a.png)
    launch -n 1 "${options[@]}" : -n 2 -wdir "$PWD/elsewhere" "${options[@]}"
    cmp expected.png a.png
    [[ -z $(ls -A elsewhere) ]]
}

test_stats_cover_every_rank() {
    launch -n 3 "$MPI_PROGRAM" -q -s 640x360 --stats=json --format none >stats
    [[ $(grep -o waiting_seconds stats | wc -l) == 3 ]]
    [[ $(json checksum <stats) == $(mandelbrot -q -s 640x360 --stats=json --format none | json checksum) ]]
}

# expect_one_message STATUS TEXT ARGUMENT...
expect_one_message() {
    local wanted=$1 text=$2 status=0
    shift 2
    launch "$@" 2>log || status=$?
    [[ $status == "$wanted" && $(grep -c '^mandelbrot:' log) == 1 && $(<log) == *"$text"* ]] ||
        fail "status $status: $(<log)"
}

test_an_error_on_any_rank_is_one_message() {
    expect_one_message 2 "--zoom 'x'" -n 3 "$MPI_PROGRAM" --zoom x
    expect_one_message 1 "No such file" -n 3 "$MPI_PROGRAM" -o missing/a.png
    expect_one_message 1 "No space left" -n 3 "$MPI_PROGRAM" -o /dev/full
    local options=("$MPI_PROGRAM" -j 1 -s 10000x10000 --frames 2 -o a.y4m)
    # shellcheck disable=SC2016
    expect_one_message 1 "rank 1: out of memory" -n 1 "${options[@]}" : \
        -n 1 bash -c 'ulimit -v 1000000; exec "$@"' limited "${options[@]}"
    expect_files log
}

test_a_killed_rank_leaves_the_old_file() {
    echo old >a.png
    local options=("$MPI_PROGRAM" -c '0,0' -z 100 -i 1e15 --no-shortcuts --color-period 9 -o a.png)
    # shellcheck disable=SC2016
    MANDELBROT_TEST_LONG_JOB_SECONDS=0.01 launch -n 1 "${options[@]}" : -n 1 bash -c 'echo $$ >pid; exec "$@"' victim "${options[@]}" &
    wait_until test -e a.png.part
    kill -KILL "$(<pid)"
    local status=0
    wait $! || status=$?
    [[ $status != 0 && $status != 124 && $(<a.png) == old ]]
}

test_a_bound_rank_says_how_to_use_every_core() {
    (($(nproc) > 1)) || does_not_apply "there is only one core"
    env -u OMP_NUM_THREADS "${MPIEXEC:-mpiexec}" -n 1 taskset -c 0 "$MPI_PROGRAM" -s 8x8 2>log
    grep -q -- '--bind-to none' log
    launch -n 1 taskset -c 0 "$MPI_PROGRAM" -s 8x8 -j 1 2>log
    [[ $(wc -l <log) == 1 ]]
}

test_ranks_keep_to_a_quota_and_do_not_blame_binding() {
    mock_cpu_quota 100000
    launch -n 1 --bind-to none env "LD_PRELOAD=$PWD/quota.so" OMP_DISPLAY_ENV=verbose \
        "$MPI_PROGRAM" -s 8x8 --stats=json >stats 2>log
    [[ $(json threads <stats) == 1 && $(<log) != *bind-to* ]]
    grep -qE "(GOMP_SPINCOUNT|KMP_BLOCKTIME) ?= ?'0(ms)?'" log
}

test_advice_for_standard_output_is_true() {
    mandelbrot -q -s 8x8 -o expected.png
    if launch -n 2 "$MPI_PROGRAM" -q -s 8x8 -o - >a.png 2>log; then
        cmp a.png expected.png # MPICH passes it on
        return
    fi
    grep -q mkfifo log
    mkfifo pipe
    launch -n 2 "$MPI_PROGRAM" -q -s 8x8 -o pipe &
    cmp pipe expected.png
    wait $!
}
