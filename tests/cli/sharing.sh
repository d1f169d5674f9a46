# shellcheck shell=bash
# JPEG, and a transparent inside.

SMALL=(-q -s 64x36 -i 100)

test_a_jpeg_opens_like_a_png() {
    needs_library JPEG libjpeg
    mandelbrot "${SMALL[@]}" -p ember -o a.png
    mandelbrot "${SMALL[@]}" -p ember --quality 50 -o a.JPEG
    mandelbrot -q - -o b.png <a.JPEG
    cmp a.png b.png
    cp a.JPEG b.jpg
    mandelbrot -q b.jpg -o b.jpg
    cmp a.JPEG b.jpg
    mandelbrot "${SMALL[@]}" -z 9 --color-fit a.png -o c.png
    mandelbrot "${SMALL[@]}" -z 9 --color-fit a.JPEG -o d.png
    cmp c.png d.png
    expect_error 2 "would replace an input" b.jpg --format png -o b.jpg
}

test_numbered_jpegs_are_resumed() {
    needs_library JPEG libjpeg
    mandelbrot "${SMALL[@]}" -z 3 --frames 3 -o f%d.jpg
    cp f1.jpg whole
    truncate -s -9 f1.jpg
    touch -d 2001-01-01 f0.jpg
    mandelbrot "${SMALL[@]}" -z 3 --frames 3 -o f%d.jpg
    cmp f1.jpg whole
    [[ $(date -r f0.jpg +%Y) == 2001 ]]
    expect_error 1 "another recipe" "${SMALL[@]}" -z 3 --frames 3 --quality 50 -o f%d.jpg
}

test_what_a_jpeg_cannot_hold_is_refused() {
    expect_error 2 "--quality is for .jpg files" --quality 50 -o a.png
    needs_library JPEG libjpeg
    expect_error 2 "jpg needs sides of at most 65500" -s 10x65501 -o a.jpg
    expect_error 2 "--depth 16 does not fit jpg" --depth 16 -o a.jpg
    expect_error 2 "--inside transparent does not fit jpg" --inside transparent -o a.jpg
    expect_files
}

test_transparency_is_kept_by_recipes_and_frames() {
    mandelbrot "${SMALL[@]}" -z 3 --inside transparent --frames 2 -o f%d.png
    mandelbrot -q f1.png -o again.png
    cmp f1.png again.png
    [[ $(od -An -tu1 -j25 -N1 f1.png) -eq 6 ]] # the colour type RGBA
    expect_error 2 "--inside transparent does not fit y4m" f1.png -o a.y4m
}

test_an_exr_keeps_transparency() {
    needs_library OPENEXR
    mandelbrot "${SMALL[@]}" -a 2 --inside transparent -o a.exr
    mandelbrot "${SMALL[@]}" -a 2 --inside transparent -o a.png
    mandelbrot -q a.exr -o b.png
    cmp a.png b.png
}
