/* A team of threads: OpenMP's, or the calling thread alone in a build without OpenMP. */
#ifndef SYSTEM_THREADS_H
#define SYSTEM_THREADS_H

#include <stdbool.h>

enum { MAX_THREADS = 1024 };

typedef void thread_work(void *context, int thread, int team_size);

bool threads_supported(void);

/* OMP_NUM_THREADS, else the cores that the process may use. */
int threads_default(void);

/* Runs `work` on up to `wanted` threads, and returns how many there were once all are done. */
int threads_run(int wanted, thread_work *work, void *context);

#endif
