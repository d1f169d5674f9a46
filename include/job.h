/* One image, from its description to its file. */
#ifndef JOB_H
#define JOB_H

#include "pipeline.h"

struct job {
    struct scene scene;
    struct method method;
    const char *path; /* "-" is standard output */
    const struct image_format *format;
    enum content data; /* for a format that holds numbers */
    enum compression compression;
    bool wants_checksum;
};

struct job_stats {
    struct pipeline_stats pipeline;
    int64_t limit;            /* of iterations, as resolved */
    int64_t reference_length; /* 0 unless the view is deep */
    uint64_t file_size;
    /* Elapsed times. For the stages that threads share, each is the mean over the threads. */
    double seconds[STAGE_COUNT], total_seconds;
};

bool job_run(const struct job *job, const struct progress *progress, struct job_stats *stats,
             struct error *error);

#endif
