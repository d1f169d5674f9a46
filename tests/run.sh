#!/usr/bin/env bash
# usage: tests/run.sh PROGRAM [SUITE]...
# Runs the cmocka suites, and each test_* function of tests/cli/*.sh in a folder of its own.
#   ONLY       a regular expression: run only the suites and functions whose names match
#   EXCEPT     a regular expression: leave out those whose names match
#   TEST_JOBS  how many run at once; 2 unless set
#   TEST_SEED  another seed than 0 for the tests that draw random cases
#   SCRIPTS    another folder than tests/cli, or empty for none
#   EMULATOR   goes before every program
#   LEFT_OUT   the optional libraries that this build lacks on purpose, such as "MPFR OPENCL"
#   NO_SKIPS   if 1, a skip is a failure
# A test is skipped if the machine lacks something. It does not apply if the build leaves that out.
set -u
export ROOT=$PWD
read -ra EMULATE <<<"${EMULATOR:-}"
PROGRAM=("${EMULATE[@]}" "$(realpath "$1")")
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CACHE_HOME=$work/cache
# However slow the machine, a job keeps a part only if its test asks for one.
export MANDELBROT_TEST_LONG_JOB_SECONDS=1e6

# tally OUTCOME [COUNT]. Jobs are processes, so they count in a file.
tally() { echo "$1 ${2:-1}" >>"$work/tally"; }
total() { awk -v outcome="$1" '$1 == outcome { sum += $2 } END { print sum + 0 }' "$work/tally"; }

run_suite() {
    local name=${1##*/} status=0 passed unrun inapplicable
    local log=$work/$name.suite
    "${EMULATE[@]}" "$1" >"$log" 2>&1 || status=$?
    passed=$(grep -c '^\[ *OK \]' "$log")
    unrun=$(grep '^\[ *SKIPPED \] [a-z]' "$log" | sort -u | wc -l)
    inapplicable=$(grep -c '^does not apply: ' "$log")
    tally passed "$passed"
    tally inapplicable "$inapplicable"
    tally skipped $((unrun - inapplicable))
    if ((status)); then
        tally failed
        echo "FAIL  $name"
        cat "$log"
    else
        echo "ok    $name: $passed tests"
        grep -vE '^\[ *(=*|RUN|OK|PASSED|SEED) *\]|test\(s\)|TEST\(S\)|^$' "$log" | sort -u | sed 's/^/      /'
    fi
}

run_function() {
    local name=$1 log=$work/$1.log
    mkdir "$work/$name"
    # Not in a condition, where bash would ignore -e.
    (
        set -eE
        shopt -s inherit_errexit
        trap 'echo "failed: $BASH_COMMAND" >&2' ERR
        cd "$work/$name"
        "$name"
    ) >"$log" 2>&1 </dev/null
    case $? in
    0) tally passed && echo "ok    $name" ;;
    "$SKIP") tally skipped && echo "skip  $name: $(tail -1 "$log")" ;;
    "$DOES_NOT_APPLY") tally inapplicable && echo "n/a   $name: $(tail -1 "$log")" ;;
    *) tally failed && echo "FAIL  $name" && cat "$log" ;;
    esac
}

# start RUNNER TEST: in the background, once there is room. Its report is printed in one piece.
start() {
    [[ ${2##*/} =~ ${ONLY:-.} && ! ${2##*/} =~ ${EXCEPT:-^$} ]] || return 0
    tally started
    while (($(jobs -rp | wc -l) >= ${TEST_JOBS:-2})); do
        wait -n
    done
    printf '%s\n' "$("$@")" &
}

# shellcheck source=tests/cli/helpers.bash
source tests/cli/helpers.bash
scripts=${SCRIPTS-tests/cli}
for file in ${scripts:+"$scripts"/*.sh}; do
    # shellcheck source=/dev/null
    source "$file" || exit 1
done
twice=$(grep -ho '^[a-z_0-9]*()' /dev/null ${scripts:+"$scripts"/*.sh} | sort | uniq -d)
[[ -z $twice ]] || fail "defined twice, so that one hides the other: $twice"

# Background jobs ignore Ctrl-C.
trap 'trap - INT; kill 0' INT
touch "$work/tally"
for suite in "$@"; do
    start run_suite "$suite"
done
for name in $(compgen -A function test_); do
    start run_function "$name"
done
wait

echo "$(total passed) passed, $(total failed) failed, $(total skipped) skipped," \
    "$(total inapplicable) not for this build"
(($(total started) > 0)) || fail "no test matches ONLY=${ONLY:-}"
[[ ${NO_SKIPS:-} != 1 || $(total skipped) == 0 ]] || fail "NO_SKIPS=1 allows no skipped test"
(($(total failed) == 0))
