#include "system/cleanup.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "system/compiler.h"

/* A signal may arrive on any thread, so a thread's signal mask cannot hold it back. */
enum { NOT_HELD = -1, HELD = 0 };
static atomic_int held_signal = NOT_HELD;
static const char *_Atomic unfinished_file;

static void remove_unfinished_file(void)
{
    const char *path = unfinished_file;
    if (path)
        unlink(path);
}

static void end_by_signal(int number)
{
    int state = HELD;
    if (atomic_compare_exchange_strong(&held_signal, &state, number) || state != NOT_HELD)
        return;
    remove_unfinished_file();
    signal(number, SIG_DFL);
    raise(number);
}

void cleanup_install(void)
{
    static const int ENDING[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGXCPU,
                                 SIGABRT, SIGALRM, SIGUSR1, SIGUSR2};
    const struct sigaction action = {.sa_handler = end_by_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(ENDING); i++) {
        struct sigaction before;
        sigaction(ENDING[i], NULL, &before);
        if (before.sa_handler != SIG_IGN || ENDING[i] != SIGHUP) /* nohup asks for that one */
            sigaction(ENDING[i], &action, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    atexit(remove_unfinished_file);
}

void cleanup_hold_signals(void)
{
    held_signal = HELD;
}

void cleanup_release_signals(void)
{
    int number = atomic_exchange(&held_signal, NOT_HELD);
    if (number > 0)
        end_by_signal(number);
}

void cleanup_set_file(const char *path)
{
    unfinished_file = path;
}
