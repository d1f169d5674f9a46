/* Bands go to threads, which render and encode them, and then to the writer in order. With the
 * dynamic schedule, memory does not grow with the image's height. */
#ifndef PIPELINE_H
#define PIPELINE_H

#include "image/image.h"
#include "render.h"
#include "system/threads.h"

struct pipeline_stats {
    struct tally tally; /* summed over the threads */
    int threads;
    double busy_seconds[MAX_THREADS];
    uint32_t bands;
    double longest_band_seconds;
};

/* The rows in each band but the last. It does not depend on the threads, so nor do a file's bytes.
 */
uint32_t pipeline_band_rows(const struct image_spec *spec, const struct scene *scene);

/* The most memory that bands take, in bytes, if each encodes to this share of its size. */
double pipeline_memory(const struct image_spec *spec, const struct scene *scene,
                       const struct method *method, double encoded_share);

bool pipeline_run(const struct renderer *renderer, const struct method *method,
                  struct image_writer *writer, const struct progress *progress,
                  struct pipeline_stats *stats, struct error *error);

#endif
