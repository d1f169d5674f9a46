/* File formats, each a small descriptor. Any thread may encode any band of rows into a piece of the
 * file; the pieces are then written in order. src/writer.c drives them. */
#ifndef FORMATS_H
#define FORMATS_H

#include <sys/types.h>

#include "formats/deflate.h"
#include "formats/sample_file.h"
#include "system.h"

/* What a pixel holds. Numbers are little-endian, 8 bytes each; 16-bit channels are big-endian. */
enum content {
    CONTENT_COUNT,
    CONTENT_SMOOTH,
    CONTENT_DISTANCE,
    CONTENT_TEXTURE,
    CONTENT_PERIOD,
    CONTENT_RGB,
    CONTENT_RGB16,
    CONTENT_SAMPLES, /* RGB16, and the band also brings every sample */
    /* The last three again, with alpha after colours that are not multiplied by it. */
    CONTENT_RGBA,
    CONTENT_RGBA16,
    CONTENT_SAMPLES_ALPHA
};

size_t content_size(enum content content);
bool is_color(enum content content);
bool is_whole_number(enum content content);
bool has_16_bits(enum content content);
bool has_alpha(enum content content);
bool has_samples(enum content content);

/* A band of rows is the one unit of work. */
struct band {
    uint32_t first_row, rows;
    uint8_t *pixels;             /* top row first, with no padding */
    struct full_sample *samples; /* if it has_samples(): by row, then by layer, then by column */
};

/* An encoded band. */
struct piece {
    uint8_t *bytes; /* from malloc */
    size_t length;
    /* Of the data before compression, for PNG's checksum of the whole stream. */
    uint32_t adler;
    size_t raw_length;
    uint32_t span; /* the bands or frames that it holds, once it has been put in order */
};

struct piece empty_piece(void);

/* Gives the piece `length` bytes, not yet set. Returns false if memory runs out. */
bool piece_allocate(struct piece *piece, size_t length);

/* Joins the next band's piece on. Returns false if memory runs out. */
bool piece_append(struct piece *whole, const struct piece *next);

/* So many frames in so many seconds. */
struct frame_rate {
    uint32_t frames, seconds;
};

struct job;

struct image_spec {
    const struct image_format *format;
    uint32_t width, height;
    enum content content;
    enum compression compression;
    int quality;  /* of a JPEG */
    char *recipe; /* or NULL; needed only to begin the file */
    double dpi;   /* 0 if there is none */
    struct frame_rate rate;
    bool wants_checksum;
    bool is_later_frame; /* of a movie, whose header is already written */
    /* For a format that holds samples. The extras are needed only to begin the file. */
    uint32_t antialias;
    int64_t iteration_limit;
    struct texture texture;
    bool has_cycles;
    const struct sample_extras *extras;
    /* The job's location as another program's file with this ending would hold it, to be freed.
     * The function is NULL where such files cannot hold the view. */
    char *(*foreign_location)(const struct job *job, const char *ending);
    const struct job *job;
};

uint32_t image_pixels_per_metre(const struct image_spec *spec);
size_t image_row_size(const struct image_spec *spec);

/* One thread's working memory. It starts zeroed, and grows on first use. */
struct encoder {
    struct deflater deflater;
    uint8_t *filtered;
    size_t filtered_size;
};

/* Makes `filtered` at least so large. Returns false if memory runs out. */
bool encoder_reserve(struct encoder *encoder, size_t size);
void encoder_free(struct encoder *encoder);

/* A file on its way out. */
struct writer {
    struct image_spec spec;
    struct output *output;
    uint32_t adler; /* PNG's checksum so far */
    void *state;    /* the format's own, or NULL; a still that goes on from its part has none */
};

struct image_format {
    const char *name;            /* also its extension */
    const char *other_extension; /* or NULL */
    const char *lack;            /* the library that this build is without, and how to get it */
    bool holds_numbers, holds_16_bits, holds_alpha, holds_recipe, holds_samples;
    bool is_movie;
    bool cannot_go_on;                           /* after an interruption */
    bool is_bottom_up;                           /* the file starts with the last band */
    const struct ffmpeg_encoder *ffmpeg_encoder; /* if it is ffmpeg that writes the file */

    /* What it cannot hold; each is 0 if there is no such limit. */
    uint32_t largest_side, fastest_rate;
    uint64_t largest_file;
    bool needs_even_sides;

    uint32_t block_rows;           /* a band begins at a multiple of this, unless it is 0 */
    uint32_t held_bytes_per_pixel; /* what it cannot stream, and keeps until the image ends */
    const char *last_bytes;        /* of a whole file, where file_size() cannot tell */

    /* Each function may be NULL. The file is then a band's bytes as they are, and nothing more. */
    bool (*begin)(struct writer *writer, struct error *error);
    /* Returns false if memory runs out. `write` may get the pieces of several bands, joined. */
    bool (*encode)(const struct image_spec *spec, struct encoder *encoder, const struct band *band,
                   struct piece *piece);
    bool (*write)(struct writer *writer, const struct piece *piece, struct error *error);
    bool (*finish)(struct writer *writer, struct error *error);
    void (*free_state)(void *state);
    /* Its exact length, for a format of single images that does not compress them. */
    uint64_t (*file_size)(const struct image_spec *spec);
};

bool refuse_lacking_format(const struct image_format *format, const char *path,
                           struct error *error);

extern const struct image_format format_png, format_jpg, format_ppm, format_bmp, format_npy;
extern const struct image_format format_exr, format_y4m, format_mp4, format_webm, format_gif,
    format_none;

/* ---- MP4, WebM and GIF go through the user's ffmpeg, as frames of raw RGB. */

struct ffmpeg {
    struct output frames; /* its standard input */
    struct output *movie;
    const struct ffmpeg_encoder *encoder; /* once it is chosen */
    pid_t process;                        /* 0 when it is not running */
    FILE *log;
    char remark[300]; /* what it printed, once it has stopped */
};

/* Starts it, with no shell, to write the open `movie` from its start. Stop it even if this fails.
 * The structure is all zeros at first, and may be started again. */
bool ffmpeg_start(struct ffmpeg *ffmpeg, const struct image_spec *spec, struct output *movie,
                  struct error *error);

/* Lets it finish if all is ok so far, and ends it otherwise. If it failed by itself, the error
 * becomes its own account of why. */
bool ffmpeg_stop(struct ffmpeg *ffmpeg, bool ok, struct error *error);

/* Whole videos that ffmpeg wrote, which lie in one file. */
struct segment_list {
    const struct output *file;
    const struct movie_segment {
        struct extent bytes;
        uint32_t frames;
    } * items;
    size_t count;
};

/* Has one that has stopped write its movie again, as those segments one after another. */
bool ffmpeg_join(struct ffmpeg *ffmpeg, const struct image_spec *spec, struct segment_list segments,
                 struct error *error);

/* That takes version 4.4 or later. */
bool ffmpeg_can_join(void);

#endif
