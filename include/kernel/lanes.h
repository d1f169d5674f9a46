/* Helpers for the vector algorithms. Include an ops_*.h first. */
#ifndef KERNEL_LANES_H
#define KERNEL_LANES_H

#define COUNT_CHAIN(k) +1 /* NOLINT(bugprone-macro-parentheses): a term of a sum */

/* The orbits that a loop with these chains works on at once. */
#define GROUP_OF(EACH) ((0 EACH(COUNT_CHAIN)) * vec_lanes())

/* Where chain k's vector is, in the group that starts at `at`. */
#define CHAIN(array, k) ((array) + at + (k)*vec_lanes())

/* Ends a hot loop's body. Constants that do not fit in the registers are then read from where they
 * are, at no cost, instead of being copied to the stack before every short run of the loop. */
#define RELOAD_FROM_MEMORY() __asm__ volatile("" : : : "memory")

ALWAYS_INLINE size_t smaller_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

ALWAYS_INLINE uint64_t low_bits(size_t count)
{
    return count >= 64 ? ~(uint64_t)0 : ((uint64_t)1 << count) - 1;
}

/* These remove a set bit and return its position. */
ALWAYS_INLINE size_t take_lowest_bit(uint64_t *bits)
{
    size_t position = (size_t)__builtin_ctzll(*bits);
    *bits &= *bits - 1;
    return position;
}

ALWAYS_INLINE size_t take_highest_bit(uint64_t *bits)
{
    size_t position = 63 - (size_t)__builtin_clzll(*bits);
    *bits ^= (uint64_t)1 << position;
    return position;
}

/* Records a bit for each lane of the vector at `at`. Vectors must come in order, from 0. Their
 * length is a power of two, so none straddles two words. */
ALWAYS_INLINE void mark_lanes(uint64_t *marks, size_t at, uint64_t bits)
{
    marks[at / 64] = (at % 64 ? marks[at / 64] : 0) | bits << at % 64;
}

/* One word of those marks, less any at or after `end`. */
ALWAYS_INLINE uint64_t marked_lanes(const uint64_t *marks, size_t word, size_t end)
{
    return marks[word] & low_bits(end - 64 * word);
}

/* The lanes of the vector at `at` that lie before `end`. */
ALWAYS_INLINE uint64_t lanes_before(size_t at, size_t end)
{
    return at < end ? low_bits(smaller_size(end - at, vec_lanes())) : 0;
}

ALWAYS_INLINE vec vec_norm(vec x, vec y)
{
    return vec_fma(x, x, vec_mul(y, y));
}

#endif
