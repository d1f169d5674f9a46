#!/usr/bin/env bash
# usage: flamegraph.sh PROGRAM [OPTION]...    Records one run, and draws builds/flamegraph.svg.
set -euo pipefail

stop() {
    printf '%s\n' "$@" >&2
    exit 1
}

perf --version >/dev/null 2>&1 || stop "perf is missing. Install it with one of:" \
    "  sudo apt-get install linux-perf                  # Debian" \
    "  sudo apt-get install linux-tools-$(uname -r)     # Ubuntu" \
    "  sudo dnf install perf                            # Fedora, RHEL, Amazon Linux"

draw=$(PATH=$PATH:/usr/share/perl5/Devel/NYTProf command -v flamegraph.pl) ||
    stop "flamegraph.pl is missing. Put it on the PATH, or install it with one of:" \
        "  sudo apt-get install libdevel-nytprof-perl       # Debian, Ubuntu" \
        "  sudo dnf install flamegraph                      # Fedora"

# cpu-clock is a timer, so it needs no hardware counters.
record=(perf record -q -e cpu-clock -o builds/perf.data)
"${record[@]}" true >/dev/null 2>&1 || stop "perf is not permitted to sample. Allow it with:" \
    "  sudo sysctl kernel.perf_event_paranoid=1" \
    "In a container, also start it with --cap-add PERFMON (or SYS_ADMIN)."

# DWARF unwinding also sees through libm and the compressors, which have no frame pointers.
"${record[@]}" -F 499 --call-graph dwarf,65528 "$@"

# perf prints each stack from the leaf up; the tool wants "main;...;leaf count".
perf script -i builds/perf.data --no-inline -F ip,sym | awk -v RS= -F'\n' '{
    stack = ""
    for (i = 1; i <= NF; i++) {
        split($i, words, " ")
        sub(/@.*/, "", words[2])
        stack = words[2] (stack ? ";" : "") stack
        if (words[2] == "main")
            break
    }
    samples[stack]++
} END { for (stack in samples) print stack, samples[stack] }' | sort >builds/flamegraph.folded
perl "$draw" --hash --title "${*##*/}" builds/flamegraph.folded >builds/flamegraph.svg
echo "builds/flamegraph.svg: open it in a browser"
