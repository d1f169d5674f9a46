#!/usr/bin/env bash
# usage: tests/run.sh PROGRAM [SUITE]...
# Runs the cmocka suites, then each test_* function of tests/cli/*.sh in a folder of its own.
# EMULATOR, if set, goes before every program. SCRIPTS names another folder than tests/cli, or none.
set -u
ROOT=$PWD
read -ra EMULATE <<<"${EMULATOR:-}"
PROGRAM=("${EMULATE[@]}" "$ROOT/$1")
shift
export LSAN_OPTIONS=suppressions=$ROOT/tests/data/foreign_leaks.txt:print_suppressions=0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
passed=0 failed=0 skipped=0

for suite in "$@"; do
    "${EMULATE[@]}" "$suite" >"$work/log" 2>&1
    status=$?
    ok=$(grep -c '^\[ *OK \]' "$work/log")
    passed=$((passed + ok))
    skipped=$((skipped + $(grep '^\[ *SKIPPED \] [a-z]' "$work/log" | sort -u | wc -l)))
    if ((status)); then
        failed=$((failed + 1))
        cat "$work/log"
    else
        echo "ok    ${suite##*/}: $ok tests"
        grep -vE '^\[ *(=*|RUN|OK|PASSED) *\]|test\(s\)|TEST\(S\)|^$' "$work/log" | sort -u | sed 's/^/      /'
    fi
done

# shellcheck source=tests/cli/helpers.bash
source tests/cli/helpers.bash
scripts=${SCRIPTS-tests/cli}
for file in ${scripts:+"$scripts"/*.sh}; do
    # shellcheck source=/dev/null
    source "$file"
done
for name in $(compgen -A function test_); do
    mkdir "$work/$name"
    (
        set -eE
        trap 'echo "failed: $BASH_COMMAND" >&2' ERR
        cd "$work/$name"
        "$name"
    ) >"$work/log" 2>&1 </dev/null
    case $? in
    0) passed=$((passed + 1)) && echo "ok    $name" ;;
    "$SKIP") skipped=$((skipped + 1)) && echo "skip  $name: $(tail -1 "$work/log")" ;;
    *) failed=$((failed + 1)) && echo "FAIL  $name" && cat "$work/log" ;;
    esac
done

echo "$passed passed, $failed failed, $skipped skipped"
((failed == 0))
