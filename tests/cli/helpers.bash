# shellcheck shell=bash
# What the command-line tests share. tests/run.sh sets ROOT and PROGRAM.

SKIP=77
DOES_NOT_APPLY=78

mandelbrot() { "${PROGRAM[@]}" "$@"; }

# The machine lacks something. CI fails on this.
skip() {
    echo "$*"
    exit "$SKIP"
}

# The build lacks something on purpose.
does_not_apply() {
    echo "$*"
    exit "$DOES_NOT_APPLY"
}

fail() {
    echo "$*"
    exit 1
}

needs() { command -v "$1" >/dev/null || skip "$1 is not installed"; }

needs_plain_build() {
    [[ -z ${EMULATOR:-} && ${PROGRAM[*]} != *sanitize* ]] ||
        does_not_apply "not under an emulator or sanitizer"
}

unless_left_out() { [[ " ${LEFT_OUT:-} " != *" $1 "* ]] || does_not_apply "built with $1=0"; }

# needs_library NAME [WORD]: as the build calls it, such as MPFR. --version must hold the word, or
# else the name, in any case.
needs_library() {
    local version word=${2:-$1}
    version=$(mandelbrot --version)
    unless_left_out "$1"
    [[ ${version^^} == *"${word^^}"* ]] || skip "built without $1"
}

needs_deep_zoom() { needs_library MPFR; }

needs_device() {
    local kernels
    kernels=$(mandelbrot --list kernels)
    unless_left_out OPENCL
    grep -q '^opencl' <<<"$kernels" || skip "no OpenCL device"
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

# peak_memory OPTION...: of a run that succeeds, in bytes.
peak_memory() {
    local stats
    stats=$(mandelbrot -q --stats=json -o /dev/null "$@")
    json peak_memory_bytes <<<"$stats" | grep -xE '[1-9][0-9]{5,}'
}

# mock_cpu_quota MICROSECONDS: of every 100000, for programs that preload ./quota.so.
mock_cpu_quota() {
    unset OMP_NUM_THREADS
    echo 0::/ >cgroup
    echo "$1 100000" >cpu.max
    cc -shared -fPIC -D_GNU_SOURCE "$ROOT/tests/cli/mock_quota.c" -ldl -o quota.so
}

# wait_until COMMAND...: up to twenty seconds, and while the last background job lives.
wait_until() {
    for _ in {1..1000}; do
        "$@" >/dev/null && return
        kill -0 $! || break
        sleep 0.02
    done
    kill $! || true # it may be endless
    fail "never true: $*"
}

# The last background job has opened an output in this folder, which may have no name.
has_output_open() { find "/proc/$!/fd" -lname "$(pwd -P)/*" 2>/dev/null | grep -q .; }
wait_for_output() { wait_until has_output_open; }
