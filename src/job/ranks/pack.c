/* The bytes are those of the structure, and then whatever it points to: the formula's cycle, the
 * palette's positions and stops, the texts, and the names of the format and the kernel. A pointer
 * that arrives says only whether its target follows. */
#include "job/ranks/ranks.h"

#include <string.h>

static const size_t TEXT_FIELDS[] = {offsetof(struct job, scene.view.centre_re.text),
                                     offsetof(struct job, scene.view.centre_im.text),
                                     offsetof(struct job, scene.view.zoom_text),
                                     offsetof(struct job, scene.formula.julia_re.text),
                                     offsetof(struct job, scene.formula.julia_im.text),
                                     offsetof(struct job, scene.look.palette.name),
                                     offsetof(struct job, scene.fit.text),
                                     offsetof(struct job, video.zoom_from_text),
                                     offsetof(struct job, video.pace_text),
                                     offsetof(struct job, video.julia_from_text),
                                     offsetof(struct job, path),
                                     offsetof(struct job, samples_path)};

static size_t positions_size(const struct palette *palette)
{
    return palette->positions ? (palette->length + palette->is_ring) * sizeof(double) : 0;
}

static void put_text(FILE *stream, const char *text)
{
    if (text)
        fwrite(text, 1, strlen(text) + 1, stream);
}

uint8_t *job_pack(const struct job *job, size_t *length)
{
    const struct palette *palette = &job->scene.look.palette;
    struct text bytes;
    text_open(&bytes);
    fwrite(job, sizeof *job, 1, bytes.stream);
    if (job->scene.formula.cycle)
        fwrite(job->scene.formula.cycle, sizeof(struct cycle), 1, bytes.stream);
    if (palette->positions)
        fwrite(palette->positions, 1, positions_size(palette), bytes.stream);
    fwrite(palette->stops, sizeof *palette->stops, palette->length, bytes.stream);
    for (size_t i = 0; i < COUNT_OF(TEXT_FIELDS); i++)
        put_text(bytes.stream, *(const char *const *)((const char *)job + TEXT_FIELDS[i]));
    put_text(bytes.stream, job->format->name);
    put_text(bytes.stream, job->method.kernel->name);
    *length = (size_t)ftell(bytes.stream);
    return (uint8_t *)text_close(&bytes);
}

static const void *take(const uint8_t **rest, size_t size)
{
    *rest += size;
    return size ? *rest - size : NULL;
}

static const char *take_text(const uint8_t **rest)
{
    return take(rest, strlen((const char *)*rest) + 1);
}

bool job_unpack(struct job *job, const uint8_t *bytes, struct error *error)
{
    struct job sent = *(const struct job *)take(&bytes, sizeof sent);
    struct palette *palette = &sent.scene.look.palette;
    if (sent.scene.formula.cycle)
        sent.scene.formula.cycle = take(&bytes, sizeof(struct cycle));
    palette->positions = take(&bytes, positions_size(palette));
    palette->stops = take(&bytes, palette->length * sizeof *palette->stops);
    for (size_t i = 0; i < COUNT_OF(TEXT_FIELDS); i++) {
        const char **field = (const char **)((char *)&sent + TEXT_FIELDS[i]);
        if (*field)
            *field = take_text(&bytes);
    }
    if (palette->name)
        *palette = *palette_named(palette->name);
    const char *format = take_text(&bytes);
    for (size_t i = 0; image_format_at(i); i++) {
        if (strcmp(format, image_format_at(i)->name) == 0)
            sent.format = image_format_at(i);
    }
    const char *kernel = take_text(&bytes);
    sent.method.kernel = sent.wants_fastest_kernel ? kernel_fastest() : kernel_named(kernel);
    if (!sent.method.kernel)
        return REFUSE(error, "this machine cannot run the %s kernel", kernel);
    if (!sent.has_chosen_threads)
        sent.method.threads = threads_default();
    sent.describer = job->describer;
    job_free(job);
    *job = job_copy(&sent);
    return true;
}
