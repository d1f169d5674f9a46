/* OUTPUT.part: what a long job has finished, from which the same job goes on.
 *
 * The job writes its output's temporary file as ever, and says how far it has got. Once it has run
 * for long, a thread of its own, the keeper, gives that file a ledger and the part's name, and then
 * adds a checkpoint every few seconds. */
#ifndef JOB_PART_PART_H
#define JOB_PART_PART_H

#include "job/part/ledger.h"

/* All zeros is a job that keeps nothing. The job need not know: part_open() is then left out. */
struct part {
    const struct job *job;
    const struct control *control;
    struct output *file;
    /* If not NULL, the keeper calls this to have finished work written to the file. */
    bool (*flush)(void *context, struct error *error);
    void *context;

    char *path;
    int unusable;           /* the descriptor of a part that is to be replaced, or -1 */
    bool is_unusable_cheap; /* even a short job replaces that */
    double start;           /* as if all the runs had been one */
    bool has_keeper;
    pthread_t keeper;

    pthread_mutex_t ledger_lock; /* guards these four; taken before `lock` */
    struct ledger ledger;
    bool is_ledger_new;       /* it has changed since it was written */
    atomic_bool has_given_up; /* the file cannot have the part's name, or has lost it */
    uint64_t spare_room;      /* that is wanted before the ledger */

    pthread_mutex_t lock; /* guards these five */
    pthread_cond_t stopping;
    struct checkpoint progress;
    uint64_t needed, room; /* how far the job may have written, and where the ledger starts */
    bool must_stop;

    atomic_bool has_failed; /* set by the keeper, once it has filled in the error */
    struct error error;
};

/* ---- part.c */

/* How much of the job its part says is finished, from 0 to 1. */
double job_kept_share(const struct job *job);

/* Takes up the part of an earlier run, if there is one, and starts the keeper. Set the first five
 * fields first. The file is an output to the job's path that is still empty. */
bool part_open(struct part *part, struct error *error);

/* Is there a file under the part's name that the finished output will make needless? */
bool part_is_kept(const struct part *part);

/* Removes the part if the output is done, and leaves it otherwise. Stop the keeper first. */
void part_close(struct part *part, bool is_done);

/* ---- keeper.c */

/* How long a job runs before it is worth keeping. */
double long_job_seconds(void);

/* How far the job has got, which at first is how far earlier runs did. */
struct checkpoint part_progress(struct part *part);

/* The file now holds so many bands or frames, whole. Call it on the thread that wrote them. */
void part_advance(struct part *part, uint32_t done, uint32_t total, uint32_t adler);

/* Takes over what the job has settled so far. */
void part_settle(struct part *part, struct settled *settled);

bool keeper_start(struct part *part, struct error *error);

/* Fails with the keeper's error, if it has had one. */
bool keeper_check(struct part *part, struct error *error);
void keeper_stop(struct part *part);

/* Keeps the job's progress now. For the keeper, or for any thread once that has stopped. */
bool keep_progress(struct part *part, struct error *error);

/* Has the program say what is kept, should it end before the job does. */
void announce_kept_work(const struct job *job, const char *path, uint32_t done, uint32_t total);

bool fail_as_busy(const struct part *part, struct error *error);

#endif
