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
    double dpi; /* 0 if there is none */
    bool wants_checksum;
    /* Makes the text that a PNG carries: from malloc, or NULL if memory runs out. May be NULL. */
    char *(*describe)(const struct job *job);
};

struct job_stats {
    struct pipeline_stats pipeline;
    int64_t limit;            /* of iterations, as resolved */
    int64_t reference_length; /* 0 unless the view is deep */
    uint64_t file_size;
    /* Elapsed times. For the stages that threads share, each is the mean over the threads. */
    double seconds[STAGE_COUNT], total_seconds;
};

struct image_spec job_image_spec(const struct job *job);

/* Refuses what cannot be rendered, at once. */
bool job_check(const struct job *job, struct error *error);

/* Replaces an automatic iteration limit with the number that it comes to. */
bool job_resolve_limit(struct job *job, const struct progress *progress, struct error *error);

bool job_run(const struct job *job, const struct progress *progress, struct job_stats *stats,
             struct error *error);

/* As job_run, but the file's bytes go to *bytes, which is to be freed either way. */
bool job_run_to_memory(const struct job *job, const struct progress *progress,
                       struct job_stats *stats, char **bytes, struct error *error);

#endif
