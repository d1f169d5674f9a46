#include "engine/cpu/pixels.h"

#include <assert.h>

#include "engine/cpu/marks.h"

/* The trail has three vectors for each point of a leaf, and for its result. That is also room for
 * the four doubles of each operand. */
enum { LEAF_ROOM = 3 * MOST_LANES * (LONGEST_LEAF + 2) };
static_assert(LEAF_ROOM >= 4 * MOST_OPERATIONS * LONGEST_LEAF, "a leaf's operands must fit");

bool deep_scratch_reserve(struct deep_scratch *scratch, size_t capacity)
{
    if (scratch->memory)
        return true;
    struct pixel_list *live = &scratch->live;
    struct floatexp_array *right = &live->derivatives[0], *up = &live->derivatives[1];
    double *bits = NULL, *slots = NULL, *operands = NULL;
    // clang-format off
    double **const arrays[] = {
        &live->z.x, &live->z.y, &live->z.exponent, &live->c_re, &live->c_im, &live->start,
        &live->sample, &live->due, &live->saved.x, &live->saved.y, &live->saved.exponent, &live->saved_start,
        &right->x, &right->y, &right->exponent, &up->x, &up->y, &up->exponent, &bits, &slots,
        &live->trail_x, &live->trail_y, &operands};
    // clang-format on
    scratch->memory =
        allocate_arrays(arrays, COUNT_OF(arrays), larger(capacity + SAMPLE_PADDING, LEAF_ROOM));
    live->marks = (void *)bits;
    live->operands = (void *)operands;
    live->slots = (void *)slots;
    return scratch->memory != NULL;
}

void use_field(struct deep_scratch *scratch, double *field)
{
    assert(scratch->field_count < MOST_PIXEL_FIELDS);
    scratch->fields[scratch->field_count++] = field;
}

void use_basic_fields(struct deep_scratch *scratch)
{
    scratch->field_count = 0;
    use_field(scratch, scratch->live.c_re);
    use_field(scratch, scratch->live.c_im);
    use_field(scratch, scratch->live.start);
    use_field(scratch, scratch->live.sample);
}

void use_fields(struct deep_scratch *scratch, struct floatexp_array array, bool has_exponent)
{
    use_field(scratch, array.x);
    use_field(scratch, array.y);
    if (has_exponent)
        use_field(scratch, array.exponent);
}

/* Neighbours often share their fate, and are then moved a block at a time. Looking for blocks
 * does not pay where few pixels move. */
enum { BLOCK = 4, FEWEST_FOR_BLOCKS = 32 };

typedef double block
    __attribute__((vector_size(BLOCK * sizeof(double)), aligned(sizeof(double)), may_alias));

ALWAYS_INLINE void swap_in(double *field, size_t a, size_t b, size_t width)
{
    if (width == BLOCK) {
        const block kept = *(block *)(field + a);
        *(block *)(field + a) = *(block *)(field + b);
        *(block *)(field + b) = kept;
    } else {
        const double kept = field[a];
        field[a] = field[b];
        field[b] = kept;
    }
}

/* The fields that every pixel has need no loop. */
ALWAYS_INLINE void swap_pixels(const struct deep_scratch *restrict scratch, size_t a, size_t b,
                               size_t width)
{
#pragma GCC unroll 6
    for (size_t i = 0; i < FEWEST_PIXEL_FIELDS; i++)
        swap_in(scratch->fields[i], a, b, width);
    for (size_t i = FEWEST_PIXEL_FIELDS; i < scratch->field_count; i++)
        swap_in(scratch->fields[i], a, b, width);
}

/* Of these bits, all if the width is 1, or else the first of each whole block. */
ALWAYS_INLINE uint64_t starts_of(uint64_t bits, size_t width)
{
    if (width == 1)
        return bits;
    bits &= bits >> 1;
    return bits & bits >> 2 & 0x1111111111111111;
}

/* Swaps marked pixels before the border with unmarked ones after it, and their marks too. */
ALWAYS_INLINE void swap_across(const struct deep_scratch *restrict scratch, size_t first,
                               size_t border, size_t size, size_t width)
{
    uint64_t *marks = scratch->live.marks;
    size_t donor_word = border / 64;
    uint64_t donors = starts_of(~marks[donor_word] & ~low_bits(border % 64), width);
    for (size_t word = 0; 64 * word < border; word++) {
        if (!marks[word])
            continue;
        for (uint64_t holes = starts_of(marked_lanes(marks, word, border), width); holes;) {
            while (!donors) {
                if (64 * ++donor_word >= size)
                    return;
                donors = starts_of(~marks[donor_word], width);
            }
            const size_t hole = take_lowest_bit(&holes), donor = take_lowest_bit(&donors);
            swap_pixels(scratch, first + 64 * word + hole, first + 64 * donor_word + donor, width);
            if (width > 1) {
                marks[word] ^= low_bits(width) << hole;
                marks[donor_word] ^= low_bits(width) << donor;
            }
        }
    }
}

/* Each marked pixel before the new end changes places with an unmarked one after it, which is as
 * few swaps as there can be. The copies for newer processors count bits in one instruction. */
VECTORISED static size_t move_marked_to_end(const struct deep_scratch *restrict scratch,
                                            size_t first, size_t size)
{
    KEEP_FRAME();
    const size_t unmarked = size - count_marks(scratch->live.marks, size);
    if (unmarked == size || unmarked == 0)
        return unmarked;
    scratch->live.marks[size / 64] |= ~low_bits(size % 64); /* so that none beyond is a donor */
    if (smaller(unmarked, size - unmarked) >= FEWEST_FOR_BLOCKS)
        swap_across(scratch, first, unmarked, size, BLOCK);
    swap_across(scratch, first, unmarked, size, 1);
    return unmarked;
}

void split_off_marked(const struct deep_scratch *scratch, struct pixel_range *cohort)
{
    cohort->end = cohort->first + move_marked_to_end(scratch, cohort->first, cohort_size(cohort));
}

/* Pixels that left the lower one lie between the two, and change places with the last of the upper.
 */
void join_cohorts(const struct deep_scratch *scratch, struct pixel_range *lower,
                  const struct pixel_range *upper)
{
    const size_t gap = upper->first - lower->end, size = cohort_size(upper);
    if (size == 0)
        return;
    for (size_t i = 0; i < gap && i < size; i++)
        swap_pixels(scratch, lower->end + i, upper->end - 1 - i, 1);
    const bool was_empty = cohort_size(lower) == 0;
    if (was_empty || upper->lowest < lower->lowest)
        lower->lowest = upper->lowest;
    if (was_empty || upper->highest > lower->highest)
        lower->highest = upper->highest;
    lower->end += size;
}
