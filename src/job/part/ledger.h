/* A part's file starts with the bytes that the job has written so far. After some room for more
 * comes the ledger, which says what job they are for, how far they reach, and their checksums. So a
 * finished still is its part with the ledger cut off, and nothing is ever copied. */
#ifndef JOB_PART_LEDGER_H
#define JOB_PART_LEDGER_H

#include "job.h"

/* What a job's surveys have found. It goes to other runs and to other ranks as bytes. */
struct settled {
    int64_t limit;
    struct limit_search search;
    struct novelty novelty;
    uint32_t place, opening; /* of the fit */
    char fit[];              /* empty for none */
};

size_t settled_size(const struct settled *settled);

/* A point from which a job can go on. */
struct checkpoint {
    uint32_t done, total; /* bands or frames */
    uint64_t length;      /* of the bytes that hold those */
    double seconds;       /* that all the runs took to get there */
    struct extent gap;    /* among them, which is filled in last */
    uint32_t adler;       /* the writer's */
    uint32_t checksum;    /* of the bytes since the checkpoint before, without the gap */
};

struct ledger {
    char *key;               /* all that decides the bytes */
    struct settled *settled; /* NULL until the limit is known */
    struct array checkpoints;
    struct extent place; /* in the file; empty until it is there */
};

struct ledger ledger_empty(void);
void ledger_free(struct ledger *ledger);

/* All zeros if it has none. */
struct checkpoint ledger_last(const struct ledger *ledger);

/* Fills an empty ledger from the last sound one in the file. Returns false if there is none. */
bool ledger_read(struct ledger *ledger, int descriptor);

/* Drops the first checkpoint whose bytes do not check out, and all later ones. */
void ledger_verify(struct ledger *ledger, int descriptor, const struct control *control);

/* Adds one whose bytes are in the file, and gives it its checksum. It sets errno if it fails. */
bool ledger_add(struct ledger *ledger, struct checkpoint checkpoint, int descriptor);

/* The first place from `offset` on where it can be written without harm to the one that is there.
 */
struct extent ledger_next_place(const struct ledger *ledger, uint64_t offset);

/* It sets errno if it fails. */
bool ledger_write(struct ledger *ledger, struct extent place, int descriptor);

#endif
