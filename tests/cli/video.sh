# shellcheck shell=bash

ZOOM=(--view seahorse -i 300 -s 64x36 --frames 12)

test_movies_have_the_right_frames_rate_and_size() {
    needs ffprobe
    local format
    for format in y4m mp4 webm gif; do
        mandelbrot -q --view seahorse -i 300 -s 64x36 --seconds 0.48 --fps 25 -o "a;b.$format"
        [[ $(ffprobe -v error -count_frames -of csv=p=0 \
            -show_entries stream=width,height,r_frame_rate,nb_read_frames "a;b.$format") == 64,36,25/1,12 ]]
    done
}

test_ffmpeg_decodes_y4m_to_the_still() {
    needs ffmpeg
    mandelbrot -q "${ZOOM[@]}" --every-frame -o - | ffmpeg -v error -i - -y -update 1 last.ppm
    mandelbrot -q --view seahorse -i 300 -s 64x36 -o still.ppm
    cmp -l last.ppm still.ppm | awk '
        function level(octal) { return int(octal / 100) * 64 + int(octal / 10) % 10 * 8 + octal % 10 }
        (level($2) - level($3)) ^ 2 > 4 { exit 1 }'
    [[ $(wc -c <last.ppm) == $(wc -c <still.ppm) ]]
}

test_missing_or_failing_ffmpeg_is_an_error() {
    needs_plain_build
    echo old >a.mp4
    PATH=$PWD expect_error 1 "mp4 needs ffmpeg" "${ZOOM[@]}" -o a.mp4
    printf '#!/bin/sh\necho "Unknown encoder" >&2\nexit 1\n' >ffmpeg
    chmod +x ffmpeg
    PATH=$PWD expect_error 1 "ffmpeg failed: Unknown encoder" "${ZOOM[@]}" -o a.mp4
    [[ $(<a.mp4) == old ]]
    expect_files a.mp4 ffmpeg
}

test_impossible_videos_are_refused() {
    expect_error 2 "even sides" "${ZOOM[@]}" -s 65x36 -o a.mp4
    expect_error 2 "at most 50" "${ZOOM[@]}" --fps 60 -o a.gif
    expect_error 2 "holds one frame" "${ZOOM[@]}" -o a%s.png
    expect_error 2 "within 0-11" "${ZOOM[@]}" --frame-range 5-12 -o a.y4m
    expect_error 2 "--frame-range '5-4'" "${ZOOM[@]}" --frame-range 5-4
    expect_error 2 "add --frames" --zoom-from 2
    expect_error 2 "add --frames" -o a.webm
    expect_error 1 "No such file" "${ZOOM[@]}" -o missing/%d.png
    expect_files
}

test_a_video_is_not_sent_to_numbered_exr_files() {
    needs_library OPENEXR
    expect_error 2 "holds a still" "${ZOOM[@]}" -o a.exr
}

test_sequences_resume_but_do_not_mix() {
    local format
    for format in png ppm; do
        mkdir "whole-$format" "parts-$format"
        mandelbrot -q "${ZOOM[@]}" -o "whole-$format/f%03d.$format"
        mandelbrot -q "${ZOOM[@]}" --frame-range 7-9 -o "parts-$format/f%03d.$format"
        truncate -s 100 "parts-$format/f009.$format"
        mandelbrot "${ZOOM[@]}" -o "parts-$format/f%03d.$format" 2>&1 | grep -q '2 already there'
        expect_error 1 "another recipe" "${ZOOM[@]}" -p red -o "parts-$format/f%03d.$format"
        diff -r "whole-$format" "parts-$format"
    done
    mandelbrot -q whole-png/f004.png -o again.png
    cmp whole-png/f004.png again.png
}

test_a_sequence_of_an_old_version_resumes_from_its_own_recipe() {
    mandelbrot -q "${ZOOM[@]}" --coloring smooth --sampling grid --surface glossy --frame-range 0-2 -o %d.ppm
    sed -i -e '1c# content 3' -e 's/recipe = 3/recipe = 1/' -e '/^sampling\|^surface\|^fitted/d' .%d.ppm.recipe
    expect_error 1 "give .%d.ppm.recipe as the FILE with --frame-range all" "${ZOOM[@]}" -o %d.ppm
    mandelbrot .%d.ppm.recipe --frame-range all -o %d.ppm 2>&1 | grep -q '3 already there'

    cp "$ROOT/tests/data/version2-histogram-frame.png" f6.png
    expect_error 1 "give f6.png as the FILE" f6.png --color-fit auto --frame-range 7-8 -o f%d.png
    mandelbrot -q f6.png --frame-range 7-8 -o f%d.png
    mandelbrot f6.png --frame-range 7-9 -o f%d.png 2>&1 | grep -q '2 already there'
}

test_memory_does_not_grow_with_frames() {
    needs_plain_build
    local few many
    few=$(peak_memory -s 320x180 -z 20 -i 50 --frames 10)
    many=$(peak_memory -s 320x180 -z 20 -i 50 --frames 300)
    ((many < few + 3000000))
}

test_leftover_frames_are_noticed() {
    mandelbrot -q "${ZOOM[@]}" --frame-range 3-5 -o %d.ppm
    expect_error 1 "3.ppm was made from another recipe" "${ZOOM[@]}" --frames 3 -o %d.ppm
}

test_movies_append_to_standard_output() {
    needs ffmpeg
    echo HEAD >a.gif
    mandelbrot -q "${ZOOM[@]}" --format gif -o - >>a.gif
    [[ $(head -c 8 a.gif) == HEAD?GIF ]]
}

test_the_camera_is_in_each_frames_recipe() {
    local camera=(--ease --spin 100 --color-cycle 0.2 --hold 0.1)
    mandelbrot -q "${ZOOM[@]}" "${camera[@]}" -o f%d.png
    [[ -e f14.png && ! -e f15.png ]]
    for frame in 3 13; do
        mandelbrot -q "f$frame.png" -o again.png
        cmp "f$frame.png" again.png
    done
    mandelbrot "${ZOOM[@]}" "${camera[@]}" -o f%d.png 2>&1 | grep -q '15 already there'
    expect_error 1 "another recipe" "${ZOOM[@]}" "${camera[@]}" --spin 99 -o f%d.png
}

test_impossible_cameras_are_refused() {
    expect_error 2 "--ease is for a video" --ease
    expect_error 2 "--hold '-1'" "${ZOOM[@]}" --hold -1
    expect_error 2 "--hold 1e+06 brings" "${ZOOM[@]}" --hold 1e6 -o a.y4m
    expect_error 2 "--zoom-rate 0.001 comes to" -z 1e300 --zoom-rate 0.001 -o a.y4m
    expect_error 2 "within 0-41" "${ZOOM[@]}" --hold 1 --frame-range 5-42 -o a.y4m
}

test_paces_loops_and_paths_are_in_each_frames_recipe() {
    local camera number=0
    for camera in "--pace auto" "--pace 0.1:100,0.3:200 --ease" "--loop --spin 360" \
        "--julia 0,1 --julia-from 0,0.9 --stretch 2,0 --zoom-from 1"; do
        read -ra camera <<<"$camera"
        mkdir $((++number))
        mandelbrot -q "${ZOOM[@]}" "${camera[@]}" --frame-range 4-5 -o "$number/%d.png"
        mandelbrot -q "$number/5.png" -o again.png
        cmp "$number/5.png" again.png
        mandelbrot "${ZOOM[@]}" "${camera[@]}" --frame-range 5-6 -o "$number/%d.png" 2>&1 |
            grep -q '1 already there'
        expect_error 1 "another recipe" "${ZOOM[@]}" -o "$number/%d.png"
    done
}

test_impossible_paces_and_loops_are_refused() {
    local zoom=(--zoom-from 1 -z 1e9 --seconds 10 --dry-run)
    expect_error 2 "at rising times" "${zoom[@]}" --pace 5:1e3,4:1e4
    expect_error 2 "SECONDS:ZOOM" "${zoom[@]}" --pace 5:1e3,
    expect_error 2 "6:100: a video never turns back" "${zoom[@]}" --pace 5:1e3,6:100
    expect_error 2 "never turns back" "${zoom[@]}" --pace 5:1e10
    expect_error 2 "after 10 seconds" "${zoom[@]}" --pace 10:1e8
    expect_error 2 "--zoom-from" "${zoom[@]}" --pace 0:10
    mandelbrot -q -s 8x8 -i 9 "${zoom[@]}" --pace 0:1,5:1e10,10:1e11 --zoom-by 100 >/dev/null
    expect_error 2 "--julia-from is for a Julia set" "${zoom[@]}" --julia-from 0,1
    expect_error 2 "--loop needs something" --frames 9 --loop
    expect_error 2 "--hold would stop" --frames 9 --loop --spin 360 --hold 1
    [[ $(mandelbrot "${ZOOM[@]}" --loop --color-cycle 0.5 --format none 2>&1) == *"will not join"* ]]
    [[ $(mandelbrot -s 8x8 -i 9 "${zoom[@]}" --loop --color-period 9 2>&1) == *"will not join"* ]]
    expect_error 2 "does not zoom" --loop --spin 360 --zoom-rate 1
    [[ $(mandelbrot -s 8x8 -i 9 "${zoom[@]}" --pace 1:1e8 2>&1) == *"--pace is so fast"* ]]
}

test_a_strobing_zoom_gets_a_warning() {
    local zoom=(-s 8x8 -i 9 --zoom-from 1 -z 1024 --format none)
    [[ $(mandelbrot "${zoom[@]}" --frames 30 2>&1) == *"strobe"*" 41 --frames"* ]]
    [[ $(mandelbrot "${zoom[@]}" --frames 30 --dry-run 2>&1) == *strobe* ]]
    [[ $(mandelbrot "${zoom[@]}" --frames 41 2>&1) != *strobe* ]]
    [[ $(mandelbrot "${zoom[@]}" --frames 41 --ease 2>&1) == *strobe* ]]
    # An eased video's ramps stop growing at 3 seconds, so the advice is not in proportion.
    [[ $(mandelbrot "${zoom[@]}" --frames 9 --fps 2 --ease 2>&1) == *" 47 --frames"* ]]
    [[ $(mandelbrot "${zoom[@]}" --frames 47 --fps 2 --ease 2>&1) != *strobe* ]]
    [[ -z $(mandelbrot -q "${zoom[@]}" --frames 30 2>&1) ]]
}

test_a_zoom_rate_follows_a_move() {
    local moved=(-s 16x9 -i 9 --zoom-from 1.6 --zoom-by 1024 --zoom-rate 2)
    mandelbrot "${moved[@]}" --frame-range 150-150 --save recipe
    grep -qx 'frames = 151' recipe
    grep -qx 'every-frame = no' recipe
    expect_error 2 "within 0-150" "${moved[@]}" --frame-range 0-151 -o a.y4m
    expect_error 2 "holds one frame" "${moved[@]}" -o a.png
}

# ffmpeg_with_openh264 COMMAND: a mock that lists only that encoder for H.264, and runs COMMAND.
ffmpeg_with_openh264() {
    mkdir bin
    cat >bin/ffmpeg <<END
#!/bin/sh
case "\$*" in
*-encoders) printf ' V..... %s\\n' libopenh264 libvpx-vp9 rawvideo ;;
*-crf*) exit 1 ;;
*"-c:v libopenh264 "*) $1 ;;
esac
END
    chmod +x bin/ffmpeg
    PATH=$PWD/bin:$PATH
}

test_openh264_serves_where_x264_is_missing() {
    ffmpeg_with_openh264 'echo harmless >&2; wc -c'
    mandelbrot "${ZOOM[@]}" -o a.mp4 2>log
    [[ $(<a.mp4) == $((12 * 64 * 36 * 3)) && $(grep -o harmless log) == harmless ]]
}

test_an_openh264_that_fails_is_reported_before_rendering() {
    ffmpeg_with_openh264 'echo Unable to create encoder >&2; exit 1'
    expect_error 1 ".webm works. Its libopenh264 fails at 100x100: Unable to create encoder" \
        -s 100x100 -c 0,0 -z 100 -i 1e15 --no-shortcuts --frames 2 -o v.mp4
    expect_files bin
}
