#include <math.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "cli/actions.h"

/* A slower bar would jump, and the figures of a faster one could not be read. Work that is over in
 * 0.7 s shows none, since it would only flash. */
enum { REDRAWS_A_SECOND = 10, REDRAWS_BEFORE_SHOWING = 7, NANOSECONDS = 1000000000 };
static const char FULL_BAR[] = "========================", ERASE_TO_END[] = "\033[K";

static void note_progress(void *context, const char *task, double share_done)
{
    struct progress_bar *bar = context;
    pthread_mutex_lock(&bar->lock);
    if (task != bar->task || share_done < bar->share_done) {
        bar->task_start = clock_now();
        bar->first_share = share_done;
    }
    bar->task = task;
    bar->share_done = share_done;
    pthread_mutex_unlock(&bar->lock);
}

static void print_above_bar(void *context, const char *warning)
{
    struct progress_bar *bar = context;
    pthread_mutex_lock(&bar->lock);
    if (bar->is_running)
        fprintf(stderr, "\r%s", ERASE_TO_END);
    print_warning("%s", warning);
    pthread_mutex_unlock(&bar->lock);
}

static void draw_bar(const struct progress_bar *bar)
{
    const int width = sizeof FULL_BAR - 1;
    const double seconds = clock_now() - bar->task_start, share = bar->share_done;
    char line[128], duration[DURATION_SIZE];
    const double gained = share - bar->first_share;
    if (gained > 0)
        snprintf(line, sizeof line, "%s %3.0f%%, %s left  [%-*.*s]", bar->task, floor(share * 100),
                 format_duration(ceil(seconds * (1 - share) / gained + 1e-9), duration), width,
                 (int)(share * width), FULL_BAR);
    else
        snprintf(line, sizeof line, "%s, %s so far", bar->task, format_duration(seconds, duration));

    /* A line that wraps cannot be drawn over. */
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s%s", window.ws_col - 1, line, ERASE_TO_END);
}

/* Call with the lock held. */
static void wait_for_redraw(struct progress_bar *bar)
{
    struct timespec due;
    clock_gettime(CLOCK_REALTIME, &due);
    due.tv_nsec += NANOSECONDS / REDRAWS_A_SECOND;
    due.tv_sec += due.tv_nsec / NANOSECONDS;
    due.tv_nsec %= NANOSECONDS;
    pthread_cond_timedwait(&bar->stopping, &bar->lock, &due);
}

static void *keep_drawing(void *context)
{
    struct progress_bar *bar = context;
    uint64_t redraws = 0;
    pthread_mutex_lock(&bar->lock);
    for (; !bar->must_stop; redraws++) {
        if (redraws >= REDRAWS_BEFORE_SHOWING)
            draw_bar(bar);
        wait_for_redraw(bar);
    }
    pthread_mutex_unlock(&bar->lock);
    if (redraws > REDRAWS_BEFORE_SHOWING)
        fprintf(stderr, "\r%s", ERASE_TO_END);
    return NULL;
}

struct control progress_bar_start(struct progress_bar *bar, bool is_wanted)
{
    *bar = (struct progress_bar){.lock = PTHREAD_MUTEX_INITIALIZER,
                                 .stopping = PTHREAD_COND_INITIALIZER,
                                 .task = "preparing",
                                 .task_start = clock_now()};
    if (is_wanted && isatty(STDERR_FILENO))
        bar->is_running = pthread_create(&bar->thread, NULL, keep_drawing, bar) == 0;
    return (struct control){.report = bar->is_running ? note_progress : NULL,
                            .context = bar,
                            .warn = is_wanted ? print_above_bar : NULL};
}

void progress_bar_stop(struct progress_bar *bar)
{
    if (!bar->is_running)
        return;
    pthread_mutex_lock(&bar->lock);
    bar->must_stop = true;
    pthread_cond_signal(&bar->stopping);
    pthread_mutex_unlock(&bar->lock);
    pthread_join(bar->thread, NULL);
    bar->is_running = false;
}
