#!/usr/bin/env bash
# Draws the rungs of --benchmark under the machine's measured ceilings, as builds/roofline.svg.
set -euo pipefail

if ! command -v gnuplot >/dev/null; then
    echo "gnuplot is missing: sudo apt-get install gnuplot-nox, or sudo dnf install gnuplot" >&2
    exit 1
fi

./mandelbrot --benchmark=json >builds/benchmark.json

# field KEY LINES: its value on each line that holds LINES.
field() { sed -n "/$2/s/.*\"$1\": \"\?\([^\",}]*\).*/\1/p" builds/benchmark.json; }

gnuplot <<EOF
set terminal svg size 900,560 font "sans-serif,13" background "white"
set output "builds/roofline.svg"
set title "Roofline of the iterate stage"
set xlabel "arithmetic intensity (flop/byte)"
set ylabel "GFLOP/s"
set logscale xy
set xrange [0.05:3000]
set samples 1000
set grid
set key bottom left
peak = $(field gflops ceilings)
peak_all = $(field gflops_all_threads ceilings)
bandwidth = $(field bytes_per_second ceilings) / 1e9
bandwidth_all = $(field bytes_per_second_all_threads ceilings) / 1e9
set yrange [peak / 500:peak_all * 2]
roof(x, flops, bytes) = x * bytes < flops ? x * bytes : flops
label(who, flops, bytes) = sprintf("%s: %.0f GFLOP/s, %.0f GB/s", who, flops, bytes)
\$rungs << END
$(paste <(field arithmetic_intensity rung) <(field gflops rung) <(field rung rung) | grep -v opencl)
END
plot roof(x, peak_all, bandwidth_all) lw 2 lc "#d9552b" title label("$(field threads ceilings) threads", peak_all, bandwidth_all), \
     roof(x, peak, bandwidth) lw 2 lc "#1f74b0" title label("one thread", peak, bandwidth), \
     \$rungs using 1:2 with points pt 7 lc "black" notitle, \
     \$rungs using 1:2:3 with labels left offset 1,-0.3 notitle
EOF
echo "builds/roofline.svg: open it in a browser"
