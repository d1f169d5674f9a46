#!/usr/bin/env bash
# usage: tests/walk/walk.sh PAGE...
# Runs the pages' commands, in order, in one scratch clone of the working tree, and never as root.
# A command is an indented line that starts with "$ ". It must succeed, and its output must hold the
# indented lines that follow it; match.awk says how they are compared. With V=1 all output is shown.
# With UPDATE=1, a walk that passes writes the times that it saw into the pages.
set -euo pipefail
mapfile -t pages < <(realpath "$@")
cd "$(dirname "$0")/../.."
match=$PWD/tests/walk/match.awk
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch"/{origin,steps}

# A step is PAGE-N.command, which a backslash may continue, and PAGE-N.expected. Pages count from 0.
awk -v steps="$scratch/steps" '
    FNR == 1 { page = pages++ }
    !/^    / { is_open = 0; next }
    { line = substr($0, 5) }
    line ~ /^\$ / {
        name = sprintf("%s/%d-%03d", steps, page, ++count)
        printf "" >(name ".expected")
        line = substr(line, 3)
        is_open = in_command = 1
    }
    is_open {
        if (in_command)
            print line >(name ".command")
        else
            print FNR "\t" line >(name ".expected")
        in_command = in_command && line ~ /\\$/
    }' "${pages[@]}"

git ls-files -z --cached --others --exclude-standard |
    tar -c --null --ignore-failed-read -T - | tar -x -C "$scratch/origin"
as_learner=(env -i "PATH=$PATH" "HOME=$scratch" LC_ALL=C.UTF-8
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
for name in "${!CCACHE_@}"; do
    as_learner+=("$name=${!name}")
done
if ((EUID == 0)); then
    chown -R nobody "$scratch"
    as_learner=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "${as_learner[@]}")
fi
cd "$scratch/origin"
"${as_learner[@]}" sh -ec 'git init -q; git add -A -f
    git -c user.name=walk -c user.email=walk@localhost commit -qm "The working tree"
    git clone -q . ../clone'
cd ../clone

failures=0 steps=0
for command in ../steps/*.command; do
    expected=${command%.command}.expected output=${command%.command}.output status=0
    echo "[${SECONDS}s] \$ $(<"$command")"
    "${as_learner[@]}" timeout 600 bash -c "$(<"$command")" >"$output" 2>&1 </dev/null || status=$?
    [[ ${V:-} != 1 ]] || sed 's/^/    /' "$output"
    if ((status != 0)) || ! awk -v matches="${command%-*}.matches" -f "$match" "$expected" "$output"; then
        echo "FAIL  with status $status. The output ends:"
        tail -n 25 "$output" | sed 's/^/    /'
        failures=$((failures + 1))
    fi
    steps=$((steps + 1))
done
echo "$steps commands of ${pages[*]##*/} run, $failures failed"
((failures == 0))

[[ ${UPDATE:-} == 1 ]] || exit 0
for number in "${!pages[@]}"; do
    page=${pages[number]}
    [[ -s ../steps/$number.matches ]] || continue
    awk 'NR == FNR { fresh[$1] = "    " substr($0, length($1) + 2); next }
        { print (FNR in fresh) ? fresh[FNR] : $0 }' "../steps/$number.matches" "$page" >../page
    cp ../page "$page"
done
