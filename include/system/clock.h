#ifndef SYSTEM_CLOCK_H
#define SYSTEM_CLOCK_H

/* Seconds on a clock that never goes back. */
double clock_now(void);

/* The seconds since *mark, which moves to the present. */
double clock_lap(double *mark);

/* How long work tells the user where it is. `report` may be NULL. */
struct progress {
    void (*report)(void *context, const char *task, double share_done);
    void *context;
};

void progress_report(const struct progress *progress, const char *task, double share_done);

#endif
