#!/usr/bin/env bash
# Installs what is missing, with apt or dnf. An optional package that the distribution lacks is
# skipped.
set -euo pipefail
read -ra cc <<<"${CC:-cc}"

omp=(libgomp1 libgomp)
[[ $("${cc[@]}" --version 2>/dev/null) != *clang* ]] || omp=(libomp-dev libomp-devel)

# need | header | flags to link it | apt's package | dnf's package
LIBRARIES=(
    "required|stdio.h||build-essential|gcc"
    "required|png.h|-lpng -lz|libpng-dev|libpng-devel"
    "optional|omp.h|-fopenmp|${omp[0]}|${omp[1]}"
    "optional|isa-l/igzip_lib.h|-lisal|libisal-dev|isa-l-devel"
    "optional|mpfr.h|-lmpfr -lgmp|libmpfr-dev|mpfr-devel"
    "optional|sixel.h|-idirafter /usr/include/sixel -lsixel|libsixel-dev|libsixel-devel"
    "optional|CL/cl.h||opencl-c-headers|opencl-headers"
    "optional|setjmp.h|-lcmocka|libcmocka-dev|libcmocka-devel"
)

links() {
    local flags
    read -ra flags <<<"$2"
    echo 'int main(void) { return 0; }' | "${cc[@]}" -include "$1" -x c - "${flags[@]}" -o /dev/null 2>/dev/null
}

as_root() {
    ((EUID == 0)) || set -- sudo "$@"
    echo "$*"
    "$@"
}

missing=()
for library in "${LIBRARIES[@]}"; do
    IFS='|' read -r need header flags apt dnf <<<"$library"
    links "$header" "$flags" || missing+=("$need|$apt|$dnf")
done
if ((${#missing[@]} == 0)); then
    echo "Nothing to install."
    exit
fi

if command -v apt-get >/dev/null; then
    column=2 install=(env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends)
    is_offered() { apt-get --simulate install "$1"; }
    as_root apt-get update || echo "Going on with the package lists as they are."
elif command -v dnf >/dev/null; then
    column=3 install=(dnf install -y)
    is_offered() { dnf -q info "$1"; }
else
    echo "There is neither apt nor dnf here. Install your system's equivalents of:" >&2
    printf '%s\n' "${missing[@]}" | awk -F'|' '{ print "  " $2 " (" $1 ")" }' >&2
    [[ ${missing[*]} != *required* ]]
    exit
fi

packages=()
for entry in "${missing[@]}"; do
    package=$(cut -d'|' -f"$column" <<<"$entry")
    if [[ $entry == required* ]] || is_offered "$package" >/dev/null 2>&1; then
        packages+=("$package")
    else
        echo "Skipping $package, which is optional and not in this distribution."
    fi
done
((${#packages[@]} == 0)) || as_root "${install[@]}" "${packages[@]}"
