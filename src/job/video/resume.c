#include "job/running.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A PNG or a JPEG holds its own recipe. For other formats, a hidden note beside the frames holds
 * the first frame's. */
struct note {
    char *path, *text;
    bool matches;
};

struct job job_of_frame(const struct job *job, uint32_t index)
{
    struct job frame = *job;
    frame.video.first = frame.video.last = index;
    return frame;
}

/* Does the file have this text at `offset`, which counts from the end if negative? */
static bool file_holds(const char *path, long offset, const char *text)
{
    char bytes[64] = "";
    assert(strlen(text) < sizeof bytes);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    size_t length = 0;
    if (fseek(file, offset, offset < 0 ? SEEK_END : SEEK_SET) == 0)
        length = fread(bytes, 1, strlen(text), file);
    fclose(file);
    return length == strlen(text) && strcmp(bytes, text) == 0;
}

static bool holds_recipe_of_frame(const char *path, const struct job *job, uint32_t index)
{
    const struct job frame = job_of_frame(job, index);
    return job->describer->file_has_recipe(&frame, path);
}

/* Stored notes rely on these numbers. */
static int content_number(enum content content)
{
    if (is_color(content))
        return has_16_bits(content) ? 4 : 3;
    return content <= CONTENT_DISTANCE ? (int)content : (int)content + 2;
}

static struct note read_note(const struct job *job)
{
    const char *name = basename(job->path);
    const struct job first = job_of_frame(job, 0);
    char *recipe = job->describer->recipe(&first);
    char head[32];
    snprintf(head, sizeof head, "# content %d\n", content_number(job_image_spec(job).content));
    struct note note = {.text = format_text("%s%s", head, recipe)};
    note.path = format_text("%.*s.%s.recipe", (int)(name - job->path), job->path, name);
    free(recipe);
    note.matches = file_holds(note.path, 0, head) && holds_recipe_of_frame(note.path, job, 0);
    return note;
}

static bool is_whole(const struct job *job, const char *path, off_t size)
{
    const struct image_spec spec = job_image_spec(job);
    if (job->format->file_size)
        return (uint64_t)size == job->format->file_size(&spec);
    return file_holds(path, -(long)strlen(job->format->last_bytes), job->format->last_bytes);
}

static bool examine_frame(const struct job *job, uint32_t index, const char *path,
                          const struct note *note, bool *is_finished, struct error *error)
{
    struct stat status;
    *is_finished = false;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return true;
    *is_finished = is_whole(job, path, status.st_size);
    /* A file that was cut short may have lost its recipe, and is simply made again. */
    const bool is_ours = job->format->holds_recipe
                             ? !*is_finished || holds_recipe_of_frame(path, job, index)
                             : note->matches;
    if (!is_ours)
        return FAIL_WITH_REMEDY(
            error, REMEDY_RESUME_OR_ANOTHER_OUTPUT,
            "%.300s was made from another recipe; to go on with that one, give %.300s", path,
            job->format->holds_recipe ? path : note->path);
    return true;
}

static bool examine_frames(const struct job *job, const struct note *note, bool *is_finished,
                           struct error *error)
{
    /* One more, since a longer video's leftover frames would be played on after these. */
    for (uint32_t index = 0; index <= job->video.length; index++) {
        char *path = sequence_path(job->path, index);
        bool is_there;
        const bool ok = examine_frame(job, index, path, note, &is_there, error);
        free(path);
        if (!ok)
            return false;
        if (index >= job->video.first && index <= job->video.last)
            is_finished[index - job->video.first] = is_there;
    }
    return true;
}

bool find_finished_frames(const struct job *job, bool *is_finished, struct error *error)
{
    const struct note note = read_note(job);
    bool ok = examine_frames(job, &note, is_finished, error);
    if (ok && !job->format->holds_recipe && !note.matches)
        ok = output_whole_file(note.path, note.text, strlen(note.text), error);
    free(note.path);
    free(note.text);
    return ok;
}
