/* Rank 0 makes parts on its main thread like any other rank, while a second thread deals them out.
 * Only one of the two calls MPI at any time.
 *
 * A rank that wants work sends a report, and gets two orders: whether to send the bytes of the part
 * that it has made, and then its next part, which is empty at the end. */
#include <math.h>
#include <mpi.h>
#include <stdlib.h>

#include "job/ranks/ranks.h"

enum { TAG_REPORT, TAG_ORDER, TAG_BYTES };

/* An interruption loses the parts under way, so each is meant to take about this long. */
static const double PART_SECONDS = 5;

/* With fewer, ranks idle behind one slow part; each one more is held in rank 0's memory. */
enum { WAITING_PARTS_PER_RANK = 3 };

/* MPI counts in ints. */
enum { LONGEST_MESSAGE = 1 << 30 };

struct rank_report {
    struct assignment part; /* the one that it has made, or an empty one */
    uint32_t wanted_span;
    struct piece piece;
    bool has_failed;
    struct error error;
};

struct dealer {
    struct reorder reorder;
    struct idle_rank {
        int rank;
        uint32_t wanted_span;
    } * idle; /* the ranks that have no part, and have not been told to stop */
    int idle_count, active;
    double sink_seconds;
};

/* The bands that follow may be slower, so parts grow by degrees. */
static uint32_t span_after(const struct parts *parts, uint32_t span, double seconds)
{
    const double wanted = span * fmin(PART_SECONDS / seconds, 2);
    return (uint32_t)fmin(fmax(wanted, parts->least_span), parts->most_span);
}

/* Makes the report's part, and fills in the rest of it. */
static void make_part(const struct parts *parts, struct rank_report *report,
                      struct rank_stats *work)
{
    const double start = clock_now();
    report->piece = empty_piece();
    report->has_failed = !parts->make(parts->context, report->part, &report->piece, &report->error);
    const double seconds = clock_now() - start;
    report->wanted_span = span_after(parts, report->part.span, seconds);
    work->working_seconds += seconds;
    work->parts++;
    work->bytes += report->piece.length;
    if (report->has_failed) {
        free(report->piece.bytes);
        report->piece = empty_piece();
        name_rank(&report->error);
    }
}

static int message_length(const struct piece *piece, size_t at)
{
    return (int)smaller(piece->length - at, LONGEST_MESSAGE);
}

static bool has_message(int source, int tag, MPI_Status *status)
{
    int has_arrived;
    MPI_Iprobe(source, tag, MPI_COMM_WORLD, &has_arrived, status);
    return has_arrived;
}

static void send_order(int rank, struct assignment order)
{
    MPI_Send(&order, sizeof order, MPI_BYTE, rank, TAG_ORDER, MPI_COMM_WORLD);
}

static struct assignment receive_order(void)
{
    struct assignment order;
    long pause = 0;
    while (!has_message(0, TAG_ORDER, MPI_STATUS_IGNORE))
        back_off(&pause);
    MPI_Recv(&order, sizeof order, MPI_BYTE, 0, TAG_ORDER, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return order;
}

static void work_for_dealer(const struct parts *parts, struct rank_stats *work)
{
    struct rank_report report = {.wanted_span = parts->least_span};
    while (true) {
        MPI_Send(&report, sizeof report, MPI_BYTE, 0, TAG_REPORT, MPI_COMM_WORLD);
        const bool are_wanted = receive_order().span > 0;
        for (size_t at = 0; are_wanted && at < report.piece.length; at += LONGEST_MESSAGE)
            MPI_Send(report.piece.bytes + at, message_length(&report.piece, at), MPI_BYTE, 0,
                     TAG_BYTES, MPI_COMM_WORLD);
        free(report.piece.bytes);
        report.part = receive_order();
        if (report.part.span == 0)
            return;
        make_part(parts, &report, work);
    }
}

static void deal_to_idle_ranks(struct dealer *dealer)
{
    while (dealer->idle_count > 0) {
        const struct idle_rank idle = dealer->idle[dealer->idle_count - 1];
        struct assignment part;
        const enum reorder_offer offer =
            reorder_take(&dealer->reorder, false, idle.wanted_span, &part);
        if (offer == REORDER_FULL)
            return;
        dealer->idle_count--;
        send_order(idle.rank, part);
        if (offer == REORDER_OVER)
            dealer->active--;
    }
}

static void take_report(struct dealer *dealer, int rank)
{
    struct rank_report report;
    MPI_Recv(&report, sizeof report, MPI_BYTE, rank, TAG_REPORT, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    struct piece *piece = &report.piece;
    piece->bytes = NULL;
    if (report.part.span > 0 && !report.has_failed) {
        piece->bytes = calloc(piece->length + 1, 1);
        report.has_failed = !check_memory(piece->bytes, &report.error);
    }
    if (report.has_failed)
        reorder_fail(&dealer->reorder, &report.error);

    const bool has_piece = piece->bytes != NULL;
    send_order(rank, has_piece ? report.part : (struct assignment){0});
    for (size_t at = 0; has_piece && at < piece->length; at += LONGEST_MESSAGE)
        MPI_Recv(piece->bytes + at, message_length(piece, at), MPI_BYTE, rank, TAG_BYTES,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    dealer->idle[dealer->idle_count++] = (struct idle_rank){rank, report.wanted_span};
    deal_to_idle_ranks(dealer); /* before a write that may be slow */
    if (has_piece)
        reorder_deliver(&dealer->reorder, report.part, *piece);
}

static void *serve_ranks(void *context)
{
    struct dealer *dealer = context;
    long pause = 0;
    while (dealer->active > 0) {
        MPI_Status status;
        if (has_message(MPI_ANY_SOURCE, TAG_REPORT, &status)) {
            double mark = clock_now();
            take_report(dealer, status.MPI_SOURCE);
            dealer->sink_seconds += clock_lap(&mark);
            pause = 0;
        } else {
            back_off(&pause);
        }
        deal_to_idle_ranks(dealer);
    }
    return NULL;
}

static void make_own_parts(const struct parts *parts, struct reorder *reorder,
                           struct rank_stats *work)
{
    struct rank_report report = {.wanted_span = parts->least_span};
    while (reorder_take(reorder, true, report.wanted_span, &report.part) == REORDER_TAKEN) {
        make_part(parts, &report, work);
        if (report.has_failed)
            reorder_fail(reorder, &report.error);
        else
            work->sink_seconds += reorder_deliver(reorder, report.part, report.piece);
    }
}

static bool deal_and_work(const struct parts *parts, struct dealer *dealer, struct rank_stats *work,
                          struct error *error)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, serve_ranks, dealer) == 0) {
        make_own_parts(parts, &dealer->reorder, work);
        pthread_join(thread, NULL);
    } else {
        error_set(error, ERROR_RUNTIME, "cannot start a thread");
        reorder_fail(&dealer->reorder, error);
        serve_ranks(dealer); /* which now tells them all to stop */
    }
    work->sink_seconds += dealer->sink_seconds;
    return reorder_close(&dealer->reorder, error);
}

static bool open_dealer(struct dealer *dealer, const struct parts *parts,
                        const struct control *control, struct error *error)
{
    const uint32_t ranks = (uint32_t)ranks_count();
    dealer->active = (int)ranks - 1;
    dealer->idle = allocate_zeroed(ranks * sizeof *dealer->idle);
    return reorder_open(&dealer->reorder, parts->count,
                        WAITING_PARTS_PER_RANK * ranks * parts->most_span, parts->sink, control,
                        error);
}

bool deal_parts(const struct parts *parts, const struct control *control, struct rank_stats *work,
                struct error *error)
{
    const double start = clock_now();
    const bool deals = own_rank() == 0;
    struct dealer dealer = {0};
    bool ok = true;
    if (deals)
        ok = open_dealer(&dealer, parts, control, error);
    ok = ranks_agree(ok, error);
    if (ok && deals)
        ok = deal_and_work(parts, &dealer, work, error);
    else if (ok)
        work_for_dealer(parts, work);
    free(dealer.idle);
    ok = ranks_agree(ok, error);
    work->waiting_seconds = clock_now() - start - work->working_seconds;
    return ok;
}
