#ifndef FRAME_SOURCE_H
#define FRAME_SOURCE_H

#include "frame.h"

/* A band that needs its steepness has at least so many rows, since it also samples the one above
 * and the one below. */
enum { LEAST_STEEPNESS_ROWS = 24 };

struct sample_source engine_source(struct engine *engine, const struct plan *plan);
struct sample_source file_source(const struct sample_file *file, struct region region);

/* For a picture of the plan's view that has the size of `view`. */
struct sample_source store_source(struct store *store, struct engine *engine,
                                  const struct plan *plan, const struct view *view);

/* What sampler_fill() does for that. */
bool recall_from_store(struct sampler *sampler, const struct control *control, struct error *error);

/* Where probe `index` of a survey lies in an image, in pixels from its top left corner. */
static inline struct point survey_point(int index, uint32_t width, uint32_t height)
{
    const int row = index / SURVEY_COLUMNS, column = index % SURVEY_COLUMNS;
    return point_at((column + 0.5) * width / SURVEY_COLUMNS, (row + 0.5) * height / SURVEY_ROWS);
}

/* The file's own survey, or else one from its nearest pixels. */
bool survey_file(const struct sample_file *file, struct survey *survey, struct error *error);

#endif
