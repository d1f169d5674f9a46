#include "job/running.h"

#include <stdlib.h>

static bool write_bands(void *context, const struct piece *piece, struct error *error)
{
    struct still *still = context;
    const struct piece_sink file = writer_sink(&still->writer).in_order;
    if (!file.write(file.context, piece, error))
        return false;
    still->done += piece->span;
    if (still->part)
        part_advance(still->part, still->done, still->total, still->writer.adler);
    return true;
}

/* The bands that are left report a share of themselves, and not of the picture. */
static void report_share_of_picture(void *context, const char *task, double share_done)
{
    const struct still *still = context;
    const double bands = still->bands.first + share_done * still->bands.count;
    control_report(still->run->surveyor.control, task, bands / still->total);
}

void still_plan(struct still *still, struct running_job *run, const struct job *image,
                struct painter painter, struct output *output)
{
    *still = (struct still){.run = run,
                            .image = image,
                            .part = run->job.video.frames ? NULL : &run->part,
                            .writer = {.spec = job_image_spec(&run->job), .output = output},
                            .control = {.report = report_share_of_picture,
                                        .context = still,
                                        .cancel = run->control->cancel}};
    still->writer.spec.extras = &run->frame.extras;
    still->writer.spec.is_later_frame = image->video.first > run->job.video.first;
    still->bands = bands_plan(painter, writer_sink(&still->writer), &run->job.method);
    still->bands.sink.in_order = (struct piece_sink){.write = write_bands, .context = still};
    still->total = still->bands.count;
}

static bool skip_kept_bands(struct still *still, struct checkpoint kept, struct error *error)
{
    if (kept.total != still->total)
        return FAIL(error, "%.400s was made by a build that cuts other bands; remove it",
                    still->part->path);
    still->writer.adler = kept.adler;
    still->done = still->bands.first = kept.done;
    still->bands.count -= kept.done;
    still->run->stats->kept_share = (double)kept.done / kept.total;
    return true;
}

bool still_begin(struct still *still, struct error *error)
{
    const struct checkpoint kept =
        still->part ? part_progress(still->part) : (struct checkpoint){0};
    if (kept.done > 0)
        return skip_kept_bands(still, kept, error);
    struct writer *writer = &still->writer;
    const struct job *image = still->image;
    writer->spec.recipe = image->describer ? image->describer->recipe(image) : NULL;
    const bool ok = writer_begin(writer, error);
    free(writer->spec.recipe);
    writer->spec.recipe = NULL;
    return ok;
}

bool draw_still(struct running_job *run, const struct job *image, struct painter painter,
                struct output *output, struct error *error)
{
    struct still still;
    still_plan(&still, run, image, painter, output);
    bool ok = still_begin(&still, error);
    if (ok)
        ok = bands_run(&still.bands, &still.control, &run->stats->bands, error);
    if (ok)
        ok = writer_finish(&still.writer, error);
    writer_free(&still.writer);
    return ok;
}
