# shellcheck shell=bash
# Ranks on three "machines" that talk TCP. Each is a network namespace of the test's own, with no way
# out, and the first is a bridge to the others.

# on_machine N COMMAND...
on_machine() { nsenter -t "$(<"machine$1")" --preserve-credentials -U -n -u "${@:2}"; }

# start_machine N COMMAND...: which runs its arguments in new namespaces. They end with the test.
start_machine() {
    local test=$BASHPID
    "${@:2}" sh -c "hostname machine$1 && ip link set lo up && echo \$\$ >machine$1 && exec tail --pid=$test -f /dev/null" &
    wait_until test -s "machine$1"
}

make_network() {
    local n
    start_machine 1 unshare -r -n -u
    on_machine 1 sh -ec 'ip link add net type bridge; ip addr add 10.9.0.1/24 dev net; ip link set net up'
    for n in 2 3; do
        start_machine $n on_machine 1 unshare -n -u
        on_machine 1 sh -ec "ip link add to$n type veth peer name net netns $(<machine$n); ip link set to$n master net up"
        on_machine $n sh -ec "ip addr add 10.9.0.$n/24 dev net; ip link set net up"
    done
    # It takes the place of ssh.
    cat >agent <<END
#!/bin/sh
machine=\$(cat "$PWD/machine\${1##*.}")
shift
exec nsenter -t "\$machine" -n -u sh -c "\$*"
END
    chmod +x agent
}

# launch_on MACHINES ARGUMENT...: one rank on each of the first so many. Each leaves its process id.
launch_on() {
    # shellcheck disable=SC2016
    on_machine 1 env OMPI_MCA_plm_rsh_agent="$PWD/agent" PRTE_MCA_plm_ssh_agent="$PWD/agent" \
        timeout 60 "${MPIEXEC:-mpiexec}" --mca pml ob1 --mca btl tcp,self --bind-to none \
        --host "$(seq -s , -f 10.9.0.%g "$1")" -n "$1" -x MANDELBROT_TEST_LONG_JOB_SECONDS \
        sh -c 'echo $$ >"rank-on-$(hostname)"; exec "$@"' rank "$MPI_PROGRAM" -j 1 "${@:2}"
}

bytes_from_machine_2() { on_machine 1 cat /proc/net/dev | awk '$1 == "to2:" { print $2 }'; }

# Slows the ranks down, so that the job cannot end before its part is seen.
holds_work_after_a_moment() {
    local ranks
    [[ -s rank-on-machine1 && -s rank-on-machine2 && -s rank-on-machine3 ]] || return 1
    mapfile -t ranks <<<"$(cat rank-on-*)"
    kill -CONT "${ranks[@]}"
    sleep 0.02
    kill -STOP "${ranks[@]}"
    [[ -e $1.part ]] && mandelbrot -q "${@:2}" -o "$1" --dry-run | grep -q '^kept'
}

# lose_a_rank_and_go_on FILE OPTION...
lose_a_rank_and_go_on() {
    local file=$1 status=0
    shift
    needs unshare
    needs ip
    [[ $("${MPIEXEC:-mpiexec}" --version) == *Open* ]] || does_not_apply "only with Open MPI"
    unshare -r -n true || skip "namespaces are not allowed"
    export MANDELBROT_TEST_LONG_JOB_SECONDS=0.02
    make_network
    mandelbrot -q "$@" -o "expected-$file"

    launch_on 3 "$@" -o "$file" 2>log &
    wait_until holds_work_after_a_moment "$file" "$@"
    kill -CONT "$(<rank-on-machine1)" "$(<rank-on-machine2)"
    kill -KILL "$(<rank-on-machine3)"
    wait $! || status=$?
    [[ $status != 0 && $status != 124 && ! -e $file ]]

    local before
    before=$(bytes_from_machine_2)
    launch_on 2 "$@" -o "$file" 2>log
    grep -q 'already there.*2 ranks' log
    cmp "expected-$file" "$file"
    [[ ! -e $file.part ]]
    (($(bytes_from_machine_2) - before > $(wc -c <"$file") / 20))
}

test_a_still_goes_on_after_a_rank_is_lost_over_tcp() {
    lose_a_rank_and_go_on a.png --view seahorse -s 3000x4000
}

test_a_video_goes_on_after_a_rank_is_lost_over_tcp() {
    lose_a_rank_and_go_on a.y4m --view seahorse -s 320x180 --frames 200 --every-frame
}
