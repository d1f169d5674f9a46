# shellcheck shell=bash

test_malformed_values_are_refused() {
    expect_error 2 "--zoom '1,5'" --zoom 1,5
    expect_error 2 "--zoom 'nan'" --zoom nan
    expect_error 2 "--zoom '-1'" --zoom -1
    expect_error 2 "--size '10x'" --size 10x
    expect_error 2 "--size '10x10px'" --size 10x10px
    expect_error 2 "--center '1'" --center 1
    expect_error 2 "--center '1,2,3'" --center 1,2,3
    expect_error 2 "--iterations '1.5'" -i 1.5
    expect_error 2 "gray, red" --palette '%s%n'
    expect_error 2 "'a?b'" --inside $'a\nb'
    expect_error 2 "--format" -o picture.tiff
    expect_error 2 ".npy" --data smooth
    expect_files
}

test_wrong_options_are_refused() {
    expect_error 2 "'--nonsense'" --nonsense
    expect_error 2 "'-Y'" -Y
    expect_error 2 "did you mean --iterations" --iter 5
    expect_error 2 "--zoom needs a value" --zoom
    expect_error 2 "takes no value" --quiet=1
}

test_each_limit_holds() {
    expect_error 2 1000000 --size 1000001x1
    expect_error 2 1000000 --height 1000001
    expect_error 2 1000000 --width 0
    expect_error 2 1e15 --iterations 1000000000000001
    expect_error 2 1e1000000 --zoom 1.1e1000000
    expect_error 2 1024 --threads 1025
    expect_error 2 1e100 --bailout 1.1e100
    expect_error 2 "from 2" --bailout 1.9
    expect_error 2 "to 64" --power 65
    expect_error 2 "to 16" --antialias 17
    expect_error 2 "at most 1e37" --power 8 --bailout 1e38
    expect_error 2 "--dpi 600" --size 50x4000in --dpi 600
    expect_error 2 "within the image" --size 10x10 --crop 5x5+6+0
    expect_error 2 "--depth 16" --depth 16 -o a.bmp
    expect_error 2 "too deep" --kernel naive --fractal tricorn --zoom 1e20
    expect_error 2 "give one of them" --formula celtic --fractal tricorn
    expect_error 2 "4 GiB" --size 40000x40000 -o huge.bmp
    expect_files
    mandelbrot -q -s 1000000x1 -i 5 -o wide.png
    mandelbrot -q -s 1x1000000 -i 5 -o tall.png
    mandelbrot -q -s 2x2 -c 0,0 -z 100 -i 1e15 --bailout 1e100 -o inside.png
}

test_help_leads_with_examples() {
    mandelbrot --help >help.txt
    head -4 help.txt | grep -q Examples
    [[ $(wc -L <help.txt) -le 80 ]]
    mandelbrot --version | grep -q '^mandelbrot [0-9]'
}

test_short_help_fits_one_screen() {
    mandelbrot -h --zoom wrong >usage.txt
    grep -q -- '--zoom Z' usage.txt
    grep -q -- 'mandelbrot --help' usage.txt
    [[ $(wc -l <usage.txt) -le 22 && $(wc -L <usage.txt) -le 80 ]]
}

test_everything_listed_works() {
    local topic names name
    for topic in kernel palette view fractal; do
        names=$(mandelbrot --list "${topic}s" | cut -d' ' -f1 | grep .)
        for name in $names; do
            mandelbrot -q -s 8x8 -i 20 "--$topic" "$name" --format none 2>log ||
                grep -q 'lacks GMP' log
        done
    done
    expect_files log
}

test_man_page_and_completions_know_every_option() {
    local kind option
    mandelbrot --help | grep -oE '^ +(-., )?--[a-z-]+' | sed 's/.*--//' >options
    grep -qx zoom options
    for kind in man bash zsh fish; do
        mandelbrot --generate "$kind" | sed 's/\\f[BIR]//g; s/\\//g' >generated
        while read -r option; do
            grep -qE -- "(--|-l )$option(\$|[^a-z-])" generated || fail "$kind lacks $option"
        done <options
    done
}

test_bash_completes_values() {
    # shellcheck source=/dev/null
    source <(mandelbrot --generate bash)
    COMP_WORDS=(mandelbrot --coloring hi) COMP_CWORD=2
    _mandelbrot
    [[ ${COMPREPLY[*]} == histogram ]]
}

test_summary_warning_and_quiet() {
    mandelbrot -s 8x8 -o a.png 2>log
    [[ $(wc -l <log) == 1 && $(<log) == a.png:* ]]
    mandelbrot -s 8x8 -c 0,0 -z 100 -o a.png 2>&1 | grep -q 'no pixel escapes'
    [[ -z $(mandelbrot -q -s 8x8 -o a.png 2>&1) ]]
}

test_stats_go_where_the_image_does_not() {
    [[ $(mandelbrot -q -s 8x4 -k scalar --stats=json -o a.png | json pixels) == 32 ]]
    mandelbrot -s 8x4 --stats=json -o - 2>stats >b.png
    [[ $(wc -l <stats) == 1 && $(json pixels <stats) == 32 ]]
    cmp a.png b.png
    mandelbrot -q -s 8x4 --stats --format none | grep -q 'GFLOP/s'
}

test_threads_default_to_the_environment() {
    needs_library OPENMP
    [[ $(OMP_NUM_THREADS=3 mandelbrot -q -s 8x8 --stats=json | json threads) == 3 ]]
}

test_an_undecided_view_is_said_to_be() {
    mandelbrot --julia 0.25,0 -s 16x9 --format none 2>log
    grep -qE 'warning: 2.% of the view is not proved .* up to 8192 iterations' log
    mandelbrot -c -0.122,0.745 -z 500 -s 16x9 --format none 2>log
    grep -q 'no pixel escapes; the view is inside the set' log
}
