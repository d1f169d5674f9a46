/* In the file, a ledger is a head, the checkpoints, what is settled and the key. It is there twice,
 * so that a bad sector or a lost end does not cost all the work. */
#include "job/part/ledger.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "numeric/scramble.h"

/* Each copy starts at a multiple of this, so that even a large file is soon searched for one. */
enum { ALIGNMENT = 1 << 16 };
enum { READ_SIZE = 1 << 17 }; /* it stays in the cache from being read to being summed */

static const char MAGIC[16] = "mandelbrot part";

struct head {
    char magic[sizeof MAGIC];
    uint32_t checksum; /* of all that follows it */
    uint32_t checkpoints_size, settled_size, key_size;
};

enum { CHECKED_FROM = offsetof(struct head, checkpoints_size) };

size_t settled_size(const struct settled *settled)
{
    return sizeof *settled + strlen(settled->fit) + 1;
}

struct ledger ledger_empty(void)
{
    return (struct ledger){.checkpoints.size = sizeof(struct checkpoint)};
}

void ledger_free(struct ledger *ledger)
{
    free(ledger->key);
    free(ledger->settled);
    free(ledger->checkpoints.items);
    *ledger = ledger_empty();
}

struct checkpoint ledger_last(const struct ledger *ledger)
{
    const struct checkpoint *checkpoints = ledger->checkpoints.items;
    const size_t count = ledger->checkpoints.length;
    return count ? checkpoints[count - 1] : (struct checkpoint){0};
}

static uint64_t aligned(uint64_t offset)
{
    return (offset + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static size_t size_of_copy(const struct head *head)
{
    return sizeof *head + head->checkpoints_size + head->settled_size + head->key_size;
}

static bool read_at(int descriptor, uint64_t offset, void *bytes, size_t length)
{
    errno = ENODATA;
    return pread(descriptor, bytes, length, (off_t)offset) == (ssize_t)length;
}

/* ---- The bytes before the ledger. */

static bool add_to_checksum(int descriptor, uint64_t start, uint64_t end, uint32_t *checksum)
{
    uint8_t *block = reallocate(NULL, READ_SIZE);
    bool ok = true;
    for (uint64_t at = start; ok && at < end; at += READ_SIZE) {
        const size_t length = smaller(READ_SIZE, end - at);
        ok = read_at(descriptor, at, block, length);
        if (ok)
            *checksum =
                (uint32_t)scramble((uint64_t)*checksum << 32 | checksum_crc32(block, length));
    }
    free(block);
    return ok;
}

static bool find_checksum(int descriptor, uint64_t start, const struct checkpoint *checkpoint,
                          uint32_t *checksum)
{
    *checksum = 0;
    if (!add_to_checksum(descriptor, start, checkpoint->gap.start, checksum))
        return false;
    return add_to_checksum(descriptor, larger(start, checkpoint->gap.end), checkpoint->length,
                           checksum);
}

bool ledger_add(struct ledger *ledger, struct checkpoint checkpoint, int descriptor)
{
    if (!find_checksum(descriptor, ledger_last(ledger).length, &checkpoint, &checkpoint.checksum))
        return false;
    errno = ENOMEM;
    if (!array_reserve(&ledger->checkpoints, 1))
        return false;
    ARRAY_APPEND(ledger->checkpoints, struct checkpoint) = checkpoint;
    return true;
}

static bool can_follow(const struct checkpoint *next, const struct checkpoint *last)
{
    return last->done < next->done && next->done <= next->total && last->length < next->length &&
           next->gap.start <= next->gap.end && next->gap.end <= next->length;
}

void ledger_verify(struct ledger *ledger, int descriptor, const struct control *control)
{
    const struct checkpoint *checkpoints = ledger->checkpoints.items;
    const size_t count = ledger->checkpoints.length;
    ledger->checkpoints.length = 0;
    for (size_t i = 0; i < count; i++) {
        control_report(control, "checking the part", (double)i / (double)count);
        const struct checkpoint last = ledger_last(ledger), *next = &checkpoints[i];
        uint32_t checksum;
        if (!can_follow(next, &last) || next->length > ledger->place.start)
            return;
        if (!find_checksum(descriptor, last.length, next, &checksum) || checksum != next->checksum)
            return;
        ledger->checkpoints.length++;
    }
}

/* ---- Reading. */

static bool unpack(struct ledger *ledger, const struct head *head, const uint8_t *copy)
{
    const uint8_t *checkpoints = copy + sizeof *head;
    const uint8_t *settled = checkpoints + head->checkpoints_size;
    const uint8_t *key = settled + head->settled_size;
    const size_t count = head->checkpoints_size / sizeof(struct checkpoint);
    if (head->checksum != checksum_crc32(copy + CHECKED_FROM, size_of_copy(head) - CHECKED_FROM))
        return false;
    if (head->settled_size <= sizeof(struct settled) || key[-1] != '\0')
        return false;
    if (head->key_size == 0 || key[head->key_size - 1] != '\0')
        return false;
    if (!array_reserve(&ledger->checkpoints, count))
        return false;
    memcpy(ledger->checkpoints.items, checkpoints, count * sizeof(struct checkpoint));
    ledger->checkpoints.length = count;
    ledger->settled = copy_bytes(settled, head->settled_size);
    ledger->key = copy_bytes(key, head->key_size);
    return true;
}

static bool read_copy(struct ledger *ledger, int descriptor, struct extent rest)
{
    struct head head;
    if (!read_at(descriptor, rest.start, &head, sizeof head))
        return false;
    const size_t size = size_of_copy(&head);
    if (memcmp(head.magic, MAGIC, sizeof MAGIC) != 0 || size > rest.end - rest.start)
        return false;
    uint8_t *copy = allocate_large(size, 1);
    bool ok = copy != NULL;
    if (ok)
        ok = read_at(descriptor, rest.start, copy, size);
    if (ok)
        ok = unpack(ledger, &head, copy);
    free(copy);
    if (ok)
        ledger->place = (struct extent){.start = rest.start, .end = rest.start + size};
    return ok;
}

bool ledger_read(struct ledger *ledger, int descriptor)
{
    const off_t end = lseek(descriptor, 0, SEEK_END);
    for (off_t start = end - end % ALIGNMENT; end > 0 && start >= 0; start -= ALIGNMENT) {
        if (read_copy(ledger, descriptor, (struct extent){(uint64_t)start, (uint64_t)end}))
            return true;
    }
    return false;
}

/* ---- Writing. */

static struct head head_of(const struct ledger *ledger)
{
    const struct array *checkpoints = &ledger->checkpoints;
    struct head head = {.checkpoints_size = (uint32_t)(checkpoints->length * checkpoints->size),
                        .settled_size = (uint32_t)settled_size(ledger->settled),
                        .key_size = (uint32_t)strlen(ledger->key) + 1};
    memcpy(head.magic, MAGIC, sizeof MAGIC);
    return head;
}

struct extent ledger_next_place(const struct ledger *ledger, uint64_t offset)
{
    const struct head head = head_of(ledger);
    const uint64_t size = aligned(size_of_copy(&head)) + size_of_copy(&head);
    uint64_t start = aligned(offset);
    if (start < ledger->place.end && start + size > ledger->place.start)
        start = aligned(ledger->place.end);
    return (struct extent){.start = start, .end = start + size};
}

bool ledger_write(struct ledger *ledger, struct extent place, int descriptor)
{
    struct head head = head_of(ledger);
    const size_t size = size_of_copy(&head);
    uint8_t *copy = allocate_large(size, 1);
    errno = ENOMEM;
    if (!copy)
        return false;
    uint8_t *end = mempcpy(copy, &head, sizeof head);
    if (head.checkpoints_size)
        end = mempcpy(end, ledger->checkpoints.items, head.checkpoints_size);
    end = mempcpy(end, ledger->settled, head.settled_size);
    memcpy(end, ledger->key, head.key_size);
    head.checksum = checksum_crc32(copy + CHECKED_FROM, size - CHECKED_FROM);
    memcpy(copy, &head, sizeof head);
    bool ok = file_write_at(descriptor, place.start, copy, size);
    if (ok)
        ok = file_write_at(descriptor, place.end - size, copy, size);
    free(copy);
    if (ok)
        ledger->place = place;
    return ok;
}
