/* A reorder buffer. It hands out numbered work to any threads, and passes the results on in order.
 * Only so many results may wait for an earlier one, which bounds memory however slow one worker is.
 */
#ifndef FRAME_REORDER_H
#define FRAME_REORDER_H

#include <pthread.h>

#include "formats.h"

/* Takes the results in order, from one thread at a time. */
struct piece_sink {
    bool (*write)(void *context, const struct piece *piece, struct error *error);
    void *context;
};

struct reorder {
    struct piece_sink sink;
    const struct control *control;
    uint32_t count, slot_count;

    pthread_mutex_t lock; /* guards all that follows */
    pthread_cond_t slot_freed;
    struct slot {
        struct piece piece;
        bool is_ready;
    } * slots; /* a result waits in the slot of its first number, modulo slot_count */
    uint32_t taken, finished, written;
    bool is_writing;
    atomic_bool has_failed; /* may be read without the lock */
    struct error error;
};

bool reorder_open(struct reorder *reorder, uint32_t count, uint32_t slot_count,
                  struct piece_sink sink, const struct control *control, struct error *error);

/* Returns false, with the first error, if anything failed. */
bool reorder_close(struct reorder *reorder, struct error *error);

enum reorder_offer { REORDER_TAKEN, REORDER_FULL, REORDER_OVER };

/* Numbers that make one result. */
struct assignment {
    uint32_t first, span;
};

/* Takes the next numbers: as many as are wanted, which is at most slot_count, or all that are left.
 * Only a caller that may not wait is told REORDER_FULL. */
enum reorder_offer reorder_take(struct reorder *reorder, bool may_wait, uint32_t wanted,
                                struct assignment *work);

/* Takes over the piece. No thread is set aside to write: whichever finds the sink free does it.
 * Returns the seconds spent on that. */
double reorder_deliver(struct reorder *reorder, struct assignment work, struct piece piece);

void reorder_fail(struct reorder *reorder, const struct error *error);

#endif
