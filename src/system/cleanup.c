#include "system.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

/* A signal may arrive on any thread, so a thread's signal mask cannot hold it back. */
enum { NOT_HELD = -1, HELD = 0 };
static atomic_int held_signal = NOT_HELD;
static atomic_int holds;
static atomic_bool is_out_of_memory;
static const char *_Atomic unfinished_files[2]; /* an output, and the start of its part */
static char *_Atomic notice;
static void (*hangup_handler)(int); /* NULL until installed */
static void (*_Atomic diversion)(int);

static void remove_unfinished_files(void)
{
    for (size_t i = 0; i < COUNT_OF(unfinished_files); i++) {
        const char *path = unfinished_files[i];
        if (path)
            unlink(path);
    }
}

/* With no stdio, for a signal handler. On a terminal it takes the place of any progress bar. */
static void print_notice(void)
{
    static char erase_line[] = "\r\033[K", name[] = "mandelbrot: ", newline[] = "\n";
    char *text = atomic_exchange(&notice, NULL);
    if (!text)
        return;
    const struct iovec line[] = {{erase_line, isatty(STDERR_FILENO) ? strlen(erase_line) : 0},
                                 {name, strlen(name)},
                                 {text, strlen(text)},
                                 {newline, strlen(newline)}};
    const ssize_t ignored = writev(STDERR_FILENO, line, COUNT_OF(line));
    (void)ignored;
}

/* This runs after the explorer has left its screen, which would wipe the message. */
static void end_by_exit(void)
{
    remove_unfinished_files();
    if (is_out_of_memory)
        fputs("mandelbrot: out of memory\n", stderr);
    print_notice();
}

void exit_out_of_memory(void)
{
    const bool is_another_thread_exiting = atomic_exchange(&is_out_of_memory, true);
    if (!is_another_thread_exiting)
        exit(ERROR_RUNTIME);
    for (;;)
        pause();
}

static void end_by_signal(int number)
{
    void (*const handler)(int) = diversion;
    if (handler) {
        handler(number);
        return;
    }
    int state = HELD;
    if (atomic_compare_exchange_strong(&held_signal, &state, number) || state != NOT_HELD)
        return;
    remove_unfinished_files();
    print_notice();
    signal(number, SIG_DFL);
    raise(number);
}

void cleanup_reclaim_signals(void)
{
    static const int ENDING[] = {SIGINT,  SIGTERM, SIGQUIT, SIGXCPU,
                                 SIGABRT, SIGALRM, SIGUSR1, SIGUSR2};
    const struct sigaction action = {.sa_handler = end_by_signal, .sa_flags = SA_RESTART};
    if (!hangup_handler)
        return;
    for (size_t i = 0; i < COUNT_OF(ENDING); i++)
        sigaction(ENDING[i], &action, NULL);
    sigaction(SIGHUP, &(struct sigaction){.sa_handler = hangup_handler, .sa_flags = SA_RESTART},
              NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void cleanup_install(void)
{
    /* nohup asks for a hangup to be ignored. */
    hangup_handler = signal(SIGHUP, SIG_IGN) == SIG_IGN ? SIG_IGN : end_by_signal;
    cleanup_reclaim_signals();
    atexit(end_by_exit);
}

void cleanup_hold_signals(void)
{
    if (atomic_fetch_add(&holds, 1) == 0)
        held_signal = HELD;
}

void cleanup_release_signals(void)
{
    if (atomic_fetch_sub(&holds, 1) > 1)
        return;
    int number = atomic_exchange(&held_signal, NOT_HELD);
    if (number > 0)
        end_by_signal(number);
}

void cleanup_divert_signals(void (*handler)(int))
{
    diversion = handler;
}

static void replace_file(const char *old, const char *new)
{
    for (size_t i = 0; i < COUNT_OF(unfinished_files); i++) {
        const char *expected = old;
        if (atomic_compare_exchange_strong(&unfinished_files[i], &expected, new))
            return;
    }
}

void cleanup_add_file(const char *path)
{
    replace_file(NULL, path);
}

void cleanup_forget_file(const char *path)
{
    replace_file(path, NULL);
}

/* The texts take turns, so that a signal never finds one half written. */
void cleanup_set_notice(const char *text)
{
    static char texts[2][NOTICE_SIZE];
    char *spare = notice == texts[0] ? texts[1] : texts[0];
    if (text) {
        snprintf(spare, NOTICE_SIZE, "%s", text);
        make_printable(spare);
    }
    notice = text ? spare : NULL;
}
