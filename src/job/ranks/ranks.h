/* All that job/ knows of MPI. Those that say "together" are called by every rank. */
#ifndef JOB_RANKS_RANKS_H
#define JOB_RANKS_RANKS_H

#include <stdlib.h>

#include "job.h"

/* Open MPI gives its ranks a terminal, wherever its own output goes. It can start any build. */
static inline bool ranks_impose_terminal(void)
{
    return getenv("OMPI_COMM_WORLD_SIZE") != NULL;
}

/* ---- pack.c: a job as bytes, for another process of the same program. */

/* To be freed. The job must own its scene. */
uint8_t *job_pack(const struct job *job, size_t *length);

/* Replaces all of the job but its describer. What was left to the machine, as the threads and the
 * fastest kernel are, is chosen again for this one. */
bool job_unpack(struct job *job, const uint8_t *bytes, struct error *error);

/* ---- ranks_mpi.c. The rest is only in the MPI build. */

int own_rank(void);

/* Puts this rank's number before the message, unless it is rank 0. */
void name_rank(struct error *error);

/* Together. True if all are ok; otherwise every rank gets the error of the first that is not. */
bool ranks_agree(bool ok, struct error *error);

/* Together. Rank 0's bytes go to all. */
void ranks_broadcast(void *bytes, size_t length);

/* MPI waits by spinning, which would take a core from the threads that render. This sleeps instead,
 * for twice as long each time up to a limit. *nanoseconds starts at 0. */
void back_off(long *nanoseconds);

/* ---- deal_mpi.c */

/* Numbered bands or frames. Any rank can make a part of them, and rank 0 takes the parts in order.
 */
struct parts {
    uint32_t count;
    uint32_t least_span, most_span; /* of a part; it has the fewer where they are slow to make */
    /* The piece is to be freed either way. */
    bool (*make)(void *context, struct assignment part, struct piece *piece, struct error *error);
    void *context;
    struct piece_sink sink;
};

/* Together. Deals the parts out on demand. Rank 0 makes some too. */
bool deal_parts(const struct parts *parts, const struct control *control, struct rank_stats *work,
                struct error *error);

#endif
