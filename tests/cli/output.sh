# shellcheck shell=bash

ENDLESS=(-s 100x100 -c '0,0' -z 100 -i 1e15 --no-shortcuts --color-period 9)

test_default_output_prefers_the_images_folder() {
    mandelbrot -q -s 8x8
    expect_files mandelbrot.png
    mkdir images
    mandelbrot -q -s 8x8
    cmp mandelbrot.png images/mandelbrot.png
}

test_unwritable_output_is_reported_before_rendering() {
    expect_error 1 "missing/a.png: No such file" "${ENDLESS[@]}" -o missing/a.png
    mkdir folder.png
    expect_error 1 "Is a directory" "${ENDLESS[@]}" -o folder.png
}

test_full_disk_keeps_the_old_file() {
    expect_error 1 "No space left" -s 64x64 -o /dev/full
    echo old >a.png
    ln -s a.png link.png
    (
        ulimit -f 8
        expect_error 1 "a.png: File too large" -s 640x360 -o a.png
        expect_error 1 "link.png: File too large" -s 640x360 -o link.png
    )
    [[ $(<a.png) == old ]]
    expect_files a.png link.png
}

test_interrupt_keeps_the_old_file() {
    local signal status
    for signal in INT TERM KILL; do
        echo old >a.png
        "${PROGRAM[@]}" "${ENDLESS[@]}" -o a.png &
        wait_for_output
        kill "-$signal" $!
        status=0
        wait $! || status=$?
        [[ $status == $((128 + $(kill -l "$signal"))) && $(<a.png) == old ]]
        expect_files a.png
    done
}

# The image would take days, so this also shows that rows arrive before the render ends.
test_closed_pipe_ends_the_render() {
    "${PROGRAM[@]}" -s 20000x1000000 -i 100 --format ppm -o - 2>log | head -c 200000 >start
    [[ ${PIPESTATUS[0]} == 1 && $(wc -c <start) == 200000 ]]
    [[ $(<log) == "mandelbrot: cannot write standard output: Broken pipe" ]]
}

test_links_and_pipes_are_written_to() {
    mandelbrot -q -s 32x32 -o plain.png
    head -c 100000 /dev/zero >target.png
    ln target.png hard.png
    ln -s target.png link.png
    ln -s new.png dangling.png
    mandelbrot -q -s 32x32 -o link.png
    mandelbrot -q -s 32x32 -o dangling.png
    [[ -L link.png && -L dangling.png ]]
    cmp plain.png hard.png
    cmp plain.png new.png
    mkfifo pipe
    mandelbrot -q -s 32x32 -o pipe &
    cmp pipe plain.png
    wait $!
    [[ -p pipe ]]
}

test_file_modes_are_kept() {
    umask 027
    mandelbrot -q -s 8x8 -o a.png
    [[ $(stat -c %a a.png) == 640 ]]
    chmod 604 a.png
    mandelbrot -q -s 8x8 -o a.png
    [[ $(stat -c %a a.png) == 604 ]]
}

test_terminal_gets_no_image_data() {
    needs script
    script -qec "${PROGRAM[*]} -s 8x8 -o -" /dev/null >log || [[ $? == 2 ]]
    grep -q 'is a terminal' log
}

test_memory_does_not_grow_with_height() {
    needs_plain_build
    local bytes
    bytes=$(peak_memory -s 40000x1500 -j 2)
    ((bytes < 64000000))
}

test_lack_of_memory_is_an_error() {
    needs_plain_build
    needs_library OPENMP
    (
        ulimit -v 300000
        expect_error 1 "out of memory" -s 100000x4000 -i 5 -j 2 --schedule static -o a.npy
    )
    expect_files
}

test_antialiasing_takes_no_more_memory() {
    needs_plain_build
    local few many
    few=$(peak_memory -s 4000x600 -j 2 -a 2)
    many=$(peak_memory -s 4000x600 -j 2 -a 16)
    ((many < few + 8000000))
}

test_dry_run_estimates_and_writes_nothing() {
    local estimate
    estimate=$(mandelbrot -s 640x360 --dry-run --stats=json | json estimated_file_bytes)
    mandelbrot -s 1000000x1000000 -i 50 --dry-run | grep -q '^file size .* [GT]B$'
    expect_files
    mandelbrot -q -s 640x360 -o a.png
    ((estimate * 10 > $(wc -c <a.png) * 8 && estimate * 10 < $(wc -c <a.png) * 12))
}

test_show_draws_blocks_in_a_pipe_and_no_file() {
    COLUMNS=40 LINES=12 mandelbrot --show >picture
    [[ $(wc -l <picture) == 10 ]]
    expect_files picture
    mandelbrot -q --show -s 16x8 -o a.png >picture
    expect_files a.png picture
}
