#include "frame/reorder.h"

#include <stdlib.h>

bool reorder_open(struct reorder *reorder, uint32_t count, uint32_t slot_count,
                  struct piece_sink sink, const struct control *control, struct error *error)
{
    *reorder = (struct reorder){.sink = sink,
                                .control = control,
                                .count = count,
                                .slot_count = slot_count,
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .slot_freed = PTHREAD_COND_INITIALIZER,
                                .slots = calloc(slot_count, sizeof *reorder->slots)};
    control_report(control, "rendering", 0);
    return check_memory(reorder->slots, error);
}

bool reorder_close(struct reorder *reorder, struct error *error)
{
    for (uint32_t i = 0; i < reorder->slot_count; i++)
        free(reorder->slots[i].piece.bytes);
    free(reorder->slots);
    if (reorder->has_failed)
        *error = reorder->error;
    return !reorder->has_failed;
}

static uint32_t next_span(const struct reorder *reorder, uint32_t wanted)
{
    return (uint32_t)smaller(wanted, reorder->count - reorder->taken);
}

static enum reorder_offer next_offer(const struct reorder *reorder, uint32_t wanted)
{
    if (reorder->has_failed || reorder->taken == reorder->count)
        return REORDER_OVER;
    const uint32_t free_slots = reorder->slot_count - (reorder->taken - reorder->written);
    return next_span(reorder, wanted) <= free_slots ? REORDER_TAKEN : REORDER_FULL;
}

enum reorder_offer reorder_take(struct reorder *reorder, bool may_wait, uint32_t wanted,
                                struct assignment *work)
{
    pthread_mutex_lock(&reorder->lock);
    while (may_wait && next_offer(reorder, wanted) == REORDER_FULL)
        pthread_cond_wait(&reorder->slot_freed, &reorder->lock);
    const enum reorder_offer offer = next_offer(reorder, wanted);
    *work = (struct assignment){.first = reorder->taken,
                                .span = offer == REORDER_TAKEN ? next_span(reorder, wanted) : 0};
    reorder->taken += work->span;
    pthread_mutex_unlock(&reorder->lock);
    return offer;
}

void reorder_fail(struct reorder *reorder, const struct error *error)
{
    pthread_mutex_lock(&reorder->lock);
    if (!reorder->has_failed)
        reorder->error = *error;
    reorder->has_failed = true;
    pthread_cond_broadcast(&reorder->slot_freed);
    pthread_mutex_unlock(&reorder->lock);
}

/* Call with the lock held. It is released during each write, so the others can go on. */
static double write_ready_pieces(struct reorder *reorder)
{
    double seconds = 0;
    reorder->is_writing = true;
    while (!reorder->has_failed &&
           reorder->slots[reorder->written % reorder->slot_count].is_ready) {
        struct slot *slot = &reorder->slots[reorder->written % reorder->slot_count];
        pthread_mutex_unlock(&reorder->lock);
        double mark = clock_now();
        struct error error;
        if (reorder->sink.write &&
            !reorder->sink.write(reorder->sink.context, &slot->piece, &error))
            reorder_fail(reorder, &error);
        free(slot->piece.bytes);
        seconds += clock_lap(&mark);

        pthread_mutex_lock(&reorder->lock);
        reorder->written += slot->piece.span;
        *slot = (struct slot){0};
        pthread_cond_broadcast(&reorder->slot_freed);
    }
    reorder->is_writing = false;
    return seconds;
}

double reorder_deliver(struct reorder *reorder, struct assignment work, struct piece piece)
{
    struct slot *slot = &reorder->slots[work.first % reorder->slot_count];
    piece.span = work.span;
    pthread_mutex_lock(&reorder->lock);
    assert(!slot->is_ready);
    *slot = (struct slot){.piece = piece, .is_ready = true};
    reorder->finished += work.span;
    control_report(reorder->control, "rendering", (double)reorder->finished / reorder->count);
    double seconds = 0;
    if (!reorder->is_writing)
        seconds = write_ready_pieces(reorder);
    pthread_mutex_unlock(&reorder->lock);
    return seconds;
}
