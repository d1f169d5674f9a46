# shellcheck shell=bash
# What the command-line tests share. tests/run.sh sets ROOT and PROGRAM.

SKIP=77

mandelbrot() { "${PROGRAM[@]}" "$@"; }

skip() {
    echo "$*"
    exit "$SKIP"
}

fail() {
    echo "$*"
    exit 1
}

needs() { command -v "$1" >/dev/null || skip "$1 is not installed"; }

needs_plain_build() {
    [[ -z ${EMULATOR:-} && ${PROGRAM[*]} != *sanitize* ]] || skip "not under an emulator or sanitizer"
}

# expect_error STATUS TEXT ARGUMENT...: that status, and one line on standard error that holds TEXT.
expect_error() {
    local wanted=$1 text=$2 status=0 message
    shift 2
    message=$(mandelbrot "$@" 2>&1 >/dev/null) || status=$?
    [[ $status == "$wanted" && $message == *"$text"* && $message != *$'\n'* ]] ||
        fail "mandelbrot $*: status $status, message: $message"
}

# expect_files NAME...: the folder holds these and nothing else, hidden files included.
expect_files() {
    [[ $(LC_ALL=C ls -A) == "$(printf '%s\n' "$@")" ]] || fail "the folder holds: $(ls -A)"
}

# json KEY: the first value of that key on standard input.
json() { grep -o "\"$1\": [^,}]*" | head -1 | sed 's/.*: //; s/"//g'; }

# wait_for GLOB: up to twenty seconds.
wait_for() {
    for _ in {1..400}; do
        compgen -G "$1" >/dev/null && return
        sleep 0.05
    done
    fail "$1 never appeared"
}
