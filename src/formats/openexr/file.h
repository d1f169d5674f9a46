/* An OpenEXR file that is open for reading. */
#ifndef FORMATS_OPENEXR_FILE_H
#define FORMATS_OPENEXR_FILE_H

#include "formats/openexr/layout.h"

/* The centres, and the finest antialiasing grid. */
enum { MOST_LAYERS = 1 + 16 * 16, ABSENT = -1 };

/* Two lossless compressions, for which only OpenEXR 3.4 and later has names. */
enum { HTJ2K_256 = 10, HTJ2K_32 = 11 };

/* Where a layer's channels lie: the bytes that come before them in a row, for each pixel. */
struct layer_places {
    int of[FIELD_COUNT]; /* COUNT_LOW also serves for a COUNT that has one word */
};

struct sample_file {
    exr_context_t context;
    struct sample_file_facts facts;
    int32_t first_y;
    size_t pixel_size;
    int64_t bias;
    bool is_dey_up; /* as Kalles Fraktaler has it */
    struct layer_places layers[MOST_LAYERS];
    struct survey survey;
    char path[];
};

/* Fills in the error, and returns false. */
static inline bool refuse_damaged(const struct sample_file *file, exr_result_t result,
                                  struct error *error)
{
    if (result == EXR_ERR_FILE_ACCESS)
        return FAIL(error, "%.400s cannot be opened", file->path);
    /* An older library takes a compression that it does not know for ZIP, and then fails. */
    const bool lacks_htj2k = (int)EXR_COMPRESSION_LAST_TYPE <= HTJ2K_256;
    return REFUSE(error, "%.400s: the OpenEXR file is damaged or cut short (%s)%s", file->path,
                  exr_get_default_error_message(result),
                  lacks_htj2k ? "; if it is compressed as HTJ2K, that needs OpenEXR 3.4" : "");
}

/* ---- attributes.c */

/* Reads the location, the limit and the extras, once the shape and the channels are known. */
bool read_attributes(struct sample_file *file, struct error *error);

/* ---- rows.c */

/* Clears `has_distances` if the channels are there but were never filled in. */
bool check_distances(struct sample_file *file, struct error *error);

/* Whatever the file holds, the sample is then one that the colormap can take. No limit is above
 * 1e15, and a true fraction is within a few steps of 0. */
static inline void tame_sample(struct file_sample *sample)
{
    if (!(sample->count >= 0 && sample->count <= 1e15))
        sample->count = COUNT_RAN_OUT;
    if (!(sample->fraction > -1e3F && sample->fraction < 1e3F))
        sample->fraction = 0;
    if (!(sample->turns >= -1 && sample->turns <= 1))
        sample->turns = 0;
}

#endif
