# shellcheck shell=bash

recipe_value() { sed -n "s/^$1 = //p" "$2"; }

test_goto_and_zoom_by_apply_after_the_file_and_flags() {
    mandelbrot -q -s 100x50 -c 0,0 -z 2 -o a.png
    mandelbrot -q --zoom-by 20 --goto 74,12 a.png --rotate 90 --save b.txt
    [[ $(recipe_value center b.txt) == -0.5,0.98 ]] || fail "$(cat b.txt)"
    [[ $(recipe_value zoom b.txt) == 40 ]]
}

test_a_move_starts_from_the_frame_that_is_given() {
    mandelbrot -q -s 101x51 -c -1,0.25 --zoom-from 1 -z 256 --frames 9 --spin 80 --frame-range 2-2 -o %d.png
    mandelbrot -q 2.png --goto 50,25 --zoom-by 3 --save a.txt
    [[ $(recipe_value zoom a.txt) == 12 && $(recipe_value rotate a.txt) == -60 ]] || fail "$(cat a.txt)"
    [[ $(recipe_value center a.txt) == -1,0.25 && -z $(recipe_value frames a.txt) ]]
}

test_a_limit_from_another_view_is_blamed_for_the_dark() {
    mandelbrot -q -s 32x18 -c -0.7436438870371587,0.1318259042053120 -i 1000 -o a.png
    mandelbrot a.png -z 1e8 --format none 2>&1 | grep -q 'chosen for another view; try --iterations auto'
    [[ $(mandelbrot a.png -z 1e8 -i 1000 --format none 2>&1) != *'another view'* ]]
    [[ $(mandelbrot a.png -z 2 --format none 2>&1) != *warning* ]]
}

test_bad_moves_are_refused() {
    expect_error 2 "from 0,0 to 99,49" -s 100x50 --goto 100,0
    expect_error 2 "--goto '1,2x'" --goto 1,2x
    expect_error 2 "--zoom-by '0'" --zoom-by 0
    expect_error 2 "the zoom would be 1.6e-50" --zoom-by 1e-50
    expect_error 2 "--discover '1.5'" --discover 1.5
    expect_files
}

test_find_reports_its_period_or_exits_1() {
    needs_deep_zoom
    expect_error 1 "found no minibrot" -c 2,2 -z 100 --find minibrot -o a.png
    expect_files
    mandelbrot -s 32x18 -c 0,1 -z 1e30 --find minibrot --stats=json -o a.png >stats 2>summary
    grep -q "found a minibrot of period $(json period <stats), at zoom " summary
    mandelbrot -q a.png -o b.png
    cmp a.png b.png
}

test_a_discovery_keeps_the_look_that_is_given() {
    needs_deep_zoom
    local seed
    for seed in 1 2 3 4 5 6; do
        mandelbrot --discover $seed -z 1e9 -i 100 -p ember --light-angle 9 --texture none --save a.txt 2>log
        [[ $(cat a.txt) != *@(reverse|color-drift|texture)* ]] || fail "$(cat a.txt)"
        [[ $(cat log) != *'no effect'* ]]
    done
}

test_a_discovery_says_what_another_format_loses() {
    needs_deep_zoom
    mandelbrot --discover 1 -z 1e9 -i 100 --save a.f3.toml 2>log
    [[ $(grep -c 'not carried over: --palette' log) == 1 ]] || fail "$(cat log)"
}

test_a_seed_names_one_place() {
    needs_deep_zoom
    mandelbrot -q --discover 7 -i 100 --save a.txt
    mandelbrot -q --discover 7 -i 100 -s 30x40 -a 2 -j 1 -k scalar -p ember --save b.txt
    mandelbrot -q --discover 8 -i 100 --save c.txt
    [[ $(recipe_value center a.txt) == "$(recipe_value center b.txt)" ]]
    [[ $(recipe_value center a.txt) != "$(recipe_value center c.txt)" ]]
    [[ $(recipe_value palette a.txt) != "$(recipe_value palette c.txt)" ]]
    [[ $(recipe_value palette b.txt) == ember ]]
    # Pinned, so that every compiler and processor that runs the tests must agree.
    [[ $(recipe_value center a.txt) == -0.7337873852554459908917336266904362598,-0.2368029248462596795342091567616888495 ]]
}
