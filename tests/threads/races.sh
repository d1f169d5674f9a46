# shellcheck shell=bash
# For a build with ThreadSanitizer, which exits 66 after a race. Threads outnumber cores, so that
# bands finish out of order.

# same_on_threads FILE OPTION...
same_on_threads() {
    local file=$1
    shift
    mandelbrot -q -k auto --shortcuts "$@" -j 1 -o "expected-$file"
    mandelbrot -q -k auto --shortcuts "$@" -j 7 -o "$file"
    cmp "expected-$file" "$file"
}

test_bands_are_put_back_in_order() {
    same_on_threads a.png -s 640x360 -i 100
    same_on_threads a.bmp -s 640x360 -i 100 --schedule static
    same_on_threads a.png -s 640x360 -i 100 --schedule interleaved
}

test_antialiased_bands_share_a_histogram() {
    same_on_threads a.ppm -s 400x300 -i 50 -a 2 --coloring histogram --shade relief
}

test_deep_bands_share_a_reference() { same_on_threads a.npy -c 0,1 -z 1e40 -i 300 -s 320x180; }

test_frames_are_put_back_in_order() { same_on_threads a.y4m -s 160x90 -z 9 -i 50 --frames 20; }

test_an_exr_is_written_and_read_in_order() {
    needs_library OPENEXR
    same_on_threads a.exr -s 320x270 -i 50 -a 2
    same_on_threads a.png a.exr -p ember --shade relief
}

test_a_part_is_kept_beside_the_render() {
    export MANDELBROT_TEST_LONG_JOB_SECONDS=0.002
    same_on_threads a.png -s 640x720 -i 100
    same_on_threads a.y4m -s 160x90 -z 9 -i 50 --frames 20
    needs ffmpeg
    mandelbrot -q -k auto -s 192x128 -z 3 -i 30 --frames 4 -j 3 -o a.mp4
}

# The image is larger than the bands that may wait, so the threads must pause for the reader.
test_threads_wait_for_a_slow_reader() {
    set -o pipefail
    local options=(-q -k auto -s 2000x1500 -c '9,9' -i 1 --format npy -o -)
    mandelbrot "${options[@]}" -j 5 | { sleep 2 && cksum; } >many
    mandelbrot "${options[@]}" -j 1 | cksum >one
    cmp one many
}

test_a_failed_write_stops_every_thread() {
    expect_error 1 "No space left" -k auto -s 1280x720 -i 20 -j 7 --format ppm -o /dev/full
}
