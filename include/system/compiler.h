/* The compiler extensions that the project uses, by what they are for. */
#ifndef SYSTEM_COMPILER_H
#define SYSTEM_COMPILER_H

#include <limits.h> /* for __GLIBC__ */

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

/* Without optimisation, inlining would only make huge frames and hide names from a profile. */
#ifdef __OPTIMIZE__
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#else
#define ALWAYS_INLINE static inline
#endif

/* One rounding for a * b + c. Unlike fma(), this is an instruction even at -O0. */
#define FMA(a, b, c) __builtin_fma(a, b, c)

/* Baseline x86-64 has neither FMA nor wide vectors, so these compile a function more than once and
 * let the loader choose. Every copy gives the same results. clang 14 needs the function static. */
#if defined(__x86_64__) && defined(__GLIBC__)
#define USES_FMA __attribute__((target_clones("fma", "default")))
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define USES_FMA
#define VECTORISED
#endif

/* An optimised leaf function gets no frame even with -fno-omit-frame-pointer, which hides its
 * caller from a profiler. Asking for the frame's address brings it back. */
#ifdef MANDELBROT_KEEP_FRAMES
#define KEEP_FRAME() __asm__ volatile("" : : "r"(__builtin_frame_address(0)))
#else
#define KEEP_FRAME() ((void)0)
#endif

#endif
