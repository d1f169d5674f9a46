# shellcheck shell=bash
# Finished work is kept, unfinished work is not taken for it, and nothing hangs in silence.

CLIP=(-s 32x18 -i 50 --frames 3)

# fake_ffmpeg COMMANDS: comes first on the PATH. $REAL is the real one.
fake_ffmpeg() {
    needs_plain_build
    needs ffmpeg
    mkdir bin
    printf '#!/bin/sh\nREAL=%s\n%s\n' "$(command -v ffmpeg)" "$1" >bin/ffmpeg
    chmod +x bin/ffmpeg
    PATH=$PWD/bin:$PATH
}

test_harmless_words_from_ffmpeg_are_passed_on() {
    # shellcheck disable=SC2016
    fake_ffmpeg 'echo "libfoo: no version information" >&2; exec "$REAL" "$@"'
    mandelbrot "${CLIP[@]}" -o v.mp4 2>log
    grep -q 'warning: ffmpeg said: libfoo: no version information' log
    [[ $(ffprobe -v error -count_frames -of csv=p=0 -show_entries stream=nb_read_frames v.mp4) == 3 ]]
}

test_an_ffmpeg_that_writes_nothing_leaves_the_old_video() {
    fake_ffmpeg 'cat >/dev/null'
    echo old >v.mp4
    expect_error 1 "without writing the video" "${CLIP[@]}" -o v.mp4
    [[ $(<v.mp4) == old ]]
}

test_a_video_that_does_not_fit_leaves_the_old_one() {
    needs_plain_build
    needs ffmpeg
    local format
    for format in mp4 webm gif; do
        echo old >"v.$format"
        (
            ulimit -f 1
            expect_error 1 "ffmpeg failed" -s 128x72 -i 50 --frames 3 -o "v.$format"
        )
        [[ $(<"v.$format") == old ]]
    done
}

test_a_missing_encoder_is_reported_before_rendering() {
    # shellcheck disable=SC2016
    fake_ffmpeg '"$REAL" "$@" | grep -v 264'
    expect_error 1 "libx264, which this ffmpeg lacks; .webm works" \
        -s 100x100 -c 0,0 -z 100 -i 1e15 --no-shortcuts --frames 2 -o v.mp4
}

test_videos_are_tagged_for_players() {
    needs ffprobe
    local format
    for format in mp4 webm; do
        mandelbrot -q "${CLIP[@]}" -o "v.$format"
        [[ $(ffprobe -v error -of csv=p=0 -show_entries \
            stream=color_range,color_space,color_transfer,color_primaries "v.$format") == tv,bt709,iec61966-2-1,bt709 ]]
    done
}

test_closed_standard_descriptors_do_no_harm() {
    needs ffmpeg
    timeout 20 "${PROGRAM[@]}" -q "${CLIP[@]}" -o in.webm <&-
    timeout 20 "${PROGRAM[@]}" "${CLIP[@]}" -o all.webm <&- >&- 2>&-
    [[ -s in.webm && $(wc -c <in.webm) == $(wc -c <all.webm) ]]
    mandelbrot -q -s 8x8 -o expected.png
    mandelbrot -s 8x8 -c -0.75,0 -o a.png 2>&-
    cmp a.png expected.png
    local status=0
    mandelbrot -s 8x8 -o - >&- 2>log || status=$?
    ((status == 1))
    grep -q 'cannot write standard output' log
}

test_a_frame_that_lacks_its_last_bytes_is_drawn_again() {
    local format cut
    for format in png ppm bmp npy; do
        mandelbrot -q -s 9x5 -i 50 --frames 3 -o "f%d.$format"
        cp "f1.$format" whole
        for cut in -1 -5 +1; do
            truncate -s $cut "f1.$format"
            mandelbrot -s 9x5 -i 50 --frames 3 -o "f%d.$format" 2>log
            grep -q '2 already there' log
            cmp "f1.$format" whole
        done
    done
}

test_a_replaced_file_keeps_its_group() {
    local group=$(($(id -g) + 1))
    ((EUID == 0)) || group=$(id -G | awk '{ print $NF }')
    echo old >a.png
    chgrp "$group" a.png
    mandelbrot -q -s 8x8 -o a.png
    [[ $(stat -c %g a.png) == "$group" && $(wc -c <a.png) -gt 4 ]]
}

test_progress_shows_while_one_orbit_takes_for_ever() {
    needs script
    script -qfec "echo \$\$ >pid; exec ${PROGRAM[*]} -s 8x8 -c 0,0 -z 100 -i 1e15 --no-shortcuts" log >/dev/null &
    for _ in {1..400}; do
        grep -qs 'so far' log && break
        kill -0 $!
        sleep 0.05
    done
    kill "$(<pid)"
    wait $! || true
    grep -q 'so far' log
}

test_dry_run_does_not_wait_for_a_huge_limit() {
    timeout 60 "${PROGRAM[@]}" -s 64x36 --fractal burning-ship -i 1e13 --dry-run >estimate
    grep -q '^time  *up to [0-9]* h' estimate
}

test_frames_are_streamed() {
    needs_plain_build
    local options=(-s 4000x4000 -i 5 --frames 2 --every-frame -j 1) peak estimate
    peak=$(peak_memory "${options[@]}" --format ppm)
    ((peak < 24000000))
    # Y4M must hold two of a frame's three planes, and --dry-run knows it.
    peak=$(peak_memory "${options[@]}" --format y4m)
    estimate=$(mandelbrot "${options[@]}" --format y4m --dry-run --stats=json | json estimated_memory_bytes)
    ((peak < 56000000 && estimate * 4 > peak * 3 && estimate * 3 < peak * 4))
}

test_two_outputs_are_never_one_file() {
    mkdir folder
    ln -s x dangling
    ln -s ../dangling folder/chain
    ln -s . here
    local name
    for name in x ./x "$PWD/x" folder/../x here/x dangling folder/chain; do
        expect_error 2 "the same file" -s 8x8 --format ppm --save "$name" -o x
        expect_error 2 "the same file" -s 8x8 --format ppm --save x -o "$name"
    done
    expect_error 2 "the same file" "${CLIP[@]}" --format ppm --save ./f02 -o f%02d
    expect_files dangling folder here
    echo old >x
    ln x hard
    expect_error 2 "the same file" -s 8x8 --format ppm --save hard -o dangling
    [[ $(<x) == old ]]
    mandelbrot -q -s 8x8 --format ppm --save folder/y -o y
    mandelbrot -q "${CLIP[@]}" --format ppm --save f2 -o f%02d
}

test_standard_output_counts_as_an_output() {
    local options
    for options in '--save - -o x' '--save x -o -' '--save - -o /dev/stdout' '--stats -o x' '--show -o x'; do
        # shellcheck disable=SC2086
        mandelbrot -s 8x8 --format ppm $options >x 2>log && fail "$options was accepted"
        grep -q 'the same file' log
    done
    mandelbrot -q -s 8x8 --stats --save - -o /dev/null >/dev/null
}

test_an_input_is_replaced_only_by_its_own_kind() {
    mandelbrot -q -s 8x8 -o a.png
    cp a.png before
    cp a.png f1
    echo '1 2 3' >p2
    expect_error 2 "would replace an input" a.png --format npy -o ./a.png
    expect_error 2 "would replace an input" a.png --frames 2 --format y4m -o a.png
    expect_error 2 "would replace an input" f1 --frames 3 --format ppm -o f%d
    expect_error 2 "would replace an input" "${CLIP[@]}" -p ./p2 --format png -o p%d
    cmp a.png before
    mandelbrot -q a.png -p red -o a.png
}

# ---- Parts. tests/test_part.c kills jobs at random.

test_an_interruption_says_what_is_kept() {
    local status=0
    MANDELBROT_TEST_LONG_JOB_SECONDS=0.01 "${PROGRAM[@]}" -q "${ENDLESS[@]}" -o a.png 2>log &
    wait_until test -e a.png.part
    expect_error 1 "another run is writing a.png" -s 8x8 -o a.png
    kill -INT $!
    wait $! || status=$?
    [[ $status == 130 && $(<log) == *"is kept in a.png.part; the same command goes on"* ]]
    mandelbrot -s 8x8 -o a.png 2>log
    grep -q 'warning: a.png.part was made for another recipe' log
    expect_files a.png log
}

test_a_short_job_spares_a_file_that_is_no_part() {
    echo mine >a.png.part
    mandelbrot -s 8x8 -o a.png 2>log
    grep -q 'no part of a render; it will be replaced if' log
    [[ $(<a.png.part) == mine ]]
}

test_an_old_ffmpeg_gets_no_segments() {
    # shellcheck disable=SC2016
    fake_ffmpeg 'case "$*" in *-bsfs*) touch asked; echo null; exit ;; *setts*) exit 1 ;;
        *rawvideo*) until [ -e asked ]; do sleep 0.02; done ;; esac; exec "$REAL" "$@"'
    MANDELBROT_TEST_LONG_JOB_SECONDS=0.01 mandelbrot -s 192x128 -i 30 --frames 4 -o a.mp4 2>log
    grep -q 'cannot join segments' log
    [[ $(frames_of a.mp4 | grep -c '^frame') == 4 && ! -e a.mp4.part ]]
}

test_a_gif_says_that_it_cannot_go_on() {
    needs ffmpeg
    MANDELBROT_TEST_LONG_JOB_SECONDS=0.01 "${PROGRAM[@]}" "${ENDLESS[@]}" --frames 2 -o a.gif 2>log &
    wait_until grep -q 'a gif cannot go on' log
    kill $!
    wait $! || true
    expect_files log
}

# frames_of VIDEO: its tags and length, and the time of each frame.
frames_of() {
    ffprobe -v error -of csv -show_entries format=duration:frame=pts:stream=r_frame_rate,color_range,color_space,color_transfer,color_primaries "$1" |
        grep -o '^[a-z]*,[^s].*[^,]' | sed 's/,side_data.*//'
}

# The frames are too large for a pipe, so the keeper is waiting for the first before ffmpeg has it.
# That makes a segment of one frame, and the second encoder kills the program.
test_a_killed_video_goes_on_and_is_joined() {
    # shellcheck disable=SC2016
    fake_ffmpeg 'case "$*" in *rawvideo*)
        [ -z "$KILLS" ] || [ ! -e started ] || { until [ -e checked ]; do sleep 0.02; done; kill -KILL $PPID; exit; }
        [ -z "$KILLS" ] || { until [ -e "$KILLS" ]; do sleep 0.02; done; sleep 0.2; touch started; }
    esac; exec "$REAL" "$@"'
    local format clip=(-c '-0.7436,0.1318' -z 3 -s 192x128 -i 30 --frames 8 --fps 30000/1001)
    for format in mp4 webm; do
        mandelbrot -q "${clip[@]}" -o "whole.$format"
        KILLS=v.$format.part MANDELBROT_TEST_LONG_JOB_SECONDS=0.01 "${PROGRAM[@]}" -q "${clip[@]}" -o "v.$format" &
        wait_until holds_work "${clip[@]}" -o "v.$format"
        touch checked
        wait $! || true
        mandelbrot "${clip[@]}" -o "v.$format" 2>log
        grep -q '[1-7] already there' log
        [[ $(frames_of "v.$format") == $(frames_of "whole.$format") ]]
        ffmpeg -i "v.$format" -i "whole.$format" -lavfi psnr -f null - 2>&1 | grep -E 'min:(3[3-9]|[4-9].)\.'
        rm started checked
    done
    expect_files bin log v.mp4 v.webm whole.mp4 whole.webm
}

holds_work() { mandelbrot -q "$@" --dry-run | grep -q '^kept'; }
