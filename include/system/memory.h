#ifndef SYSTEM_MEMORY_H
#define SYSTEM_MEMORY_H

#include <stddef.h>

/* Allocates `count` arrays of `length` doubles as one block, and points each *arrays[i] at its own.
 * Returns the block, to be freed, or NULL. The arrays start at zero and are aligned for vectors. */
void *allocate_arrays(double **const arrays[], size_t count, size_t length);

/* These return NULL rather than take more than half of the machine's memory, which Linux would
 * promise and then enforce by killing the process. grow_array is realloc with a larger *capacity.
 */
void *allocate_large(size_t count, size_t size);
void *grow_array(void *array, size_t *capacity, size_t size);

/* The most memory that the process has held, in bytes. */
size_t peak_memory(void);

#endif
