/* The attributes of an OpenEXR file of samples: whose it is, where it lies, and our extras. */
#include <math.h>
#include <stdlib.h>

#include "formats/openexr/file.h"

/* NULL unless there is one of this name and type. */
static const exr_attribute_t *attribute_of(const struct sample_file *file, const char *name,
                                           exr_attribute_type_t type)
{
    const exr_attribute_t *attribute;
    if (exr_get_attribute_by_name(file->context, 0, name, &attribute) != EXR_ERR_SUCCESS)
        return NULL;
    return attribute->type == type ? attribute : NULL;
}

static const char *text_of(const struct sample_file *file, const char *name)
{
    const exr_attribute_t *attribute = attribute_of(file, name, EXR_ATTR_STRING);
    return attribute ? attribute->string->str : NULL;
}

/* Those too large for an int are text. */
static int64_t number_of(const struct sample_file *file, const char *name, int64_t otherwise)
{
    const exr_attribute_t *attribute = attribute_of(file, name, EXR_ATTR_INT);
    if (attribute)
        return attribute->i;
    return text_of(file, name) ? strtoll(text_of(file, name), NULL, 10) : otherwise;
}

/* NULL unless it has this size. */
static const void *bytes_of(const struct sample_file *file, const char *name, size_t size)
{
    const exr_attribute_t *attribute = attribute_of(file, name, EXR_ATTR_OPAQUE);
    return attribute && (size_t)attribute->opaque->size == size ? attribute->opaque->packed_data
                                                                : NULL;
}

static bool has_attribute(const struct sample_file *file, const char *name)
{
    const exr_attribute_t *attribute;
    return exr_get_attribute_by_name(file->context, 0, name, &attribute) == EXR_ERR_SUCCESS;
}

static bool refuse_attribute(const struct sample_file *file, const char *name, struct error *error)
{
    return REFUSE(error, "%.400s: the OpenEXR file is damaged or cut short (at its attribute %s)",
                  file->path, name);
}

/* Version 0.1.0 wrote no checksum. In its files, damage shows as values that no render gives. */

/* A smooth count, or the NaN that we write. Stray bytes are nearly always huge or tiny. */
static bool is_possible_count(double count)
{
    static const uint64_t SIGN = UINT64_C(1) << 63, PLAIN_NAN = UINT64_C(0x7ff8) << 48;
    uint64_t bits;
    memcpy(&bits, &count, sizeof bits);
    if (isnan(count))
        return (bits & ~SIGN) == PLAIN_NAN;
    return count == 0 || (fabs(count) > 1e-30 && count > -1e6 && count < 2e15);
}

/* A count can be 0 by chance. Two in a row are a hole, unless nothing in view needs an iteration.
 */
static bool is_possible_survey(const struct survey *survey)
{
    bool has_hole = false, has_iterations = false;
    for (size_t i = 0; i < SURVEY_SIZE; i++) {
        const double count = survey->counts[i];
        if (!is_possible_count(count))
            return false;
        has_hole = has_hole || (i > 0 && count == 0 && survey->counts[i - 1] == 0);
        has_iterations = has_iterations || isnan(count) || count > 1;
    }
    return !has_hole || !has_iterations;
}

static bool is_possible_sample(const struct file_sample *sample)
{
    const bool has_more = sample->fraction != 0 || sample->turns != 0 || sample->away_right != 0 ||
                          sample->away_up != 0;
    if (sample->count == COUNT_RAN_OUT)
        return !has_more;
    return sample->count >= 0 && sample->count <= 1e15 && sample->count == floor(sample->count) &&
           (sample->count > 0 || has_more) && sample->turns >= 0 && sample->turns < 1;
}

/* Only an antialiased file must have one. */
static size_t border_size(const struct sample_file *file)
{
    const struct sample_file_facts *facts = &file->facts;
    if (facts->antialias == 1 && !has_attribute(file, BORDER_ATTRIBUTE))
        return 0;
    return border_length(facts->width, facts->height) * sizeof(struct file_sample);
}

static bool read_survey(struct sample_file *file, struct error *error)
{
    if (!has_attribute(file, SURVEY_ATTRIBUTE))
        return true;
    const void *survey = bytes_of(file, SURVEY_ATTRIBUTE, sizeof file->survey);
    if (!survey)
        return refuse_attribute(file, SURVEY_ATTRIBUTE, error);
    memcpy(&file->survey, survey, sizeof file->survey);
    if (!is_possible_survey(&file->survey))
        return refuse_attribute(file, SURVEY_ATTRIBUTE, error);
    for (double *count = file->survey.counts; count < file->survey.counts + SURVEY_SIZE; count++)
        *count = *count > -1e3 && *count < 1e15 + 1e3 ? *count : (double)NAN;
    file->facts.extras.survey = &file->survey;
    return true;
}

static bool read_border(struct sample_file *file, struct error *error)
{
    const size_t size = border_size(file);
    if (size == 0)
        return true;
    const void *bytes = bytes_of(file, BORDER_ATTRIBUTE, size);
    if (!bytes)
        return refuse_attribute(file, BORDER_ATTRIBUTE, error);
    struct file_sample *border = file->facts.extras.border = malloc(size);
    if (!check_memory(border, error))
        return false;
    memcpy(border, bytes, size);
    for (size_t i = 0; i < size / sizeof *border; i++) {
        if (!is_possible_sample(&border[i]))
            return refuse_attribute(file, BORDER_ATTRIBUTE, error);
        tame_sample(&border[i]);
    }
    return true;
}

/* Any one of our attributes calls for the others. */
static bool check_our_attributes(const struct sample_file *file, struct error *error)
{
    const bool has_checksum = has_attribute(file, CHECKSUM_ATTRIBUTE);
    if (!file->facts.is_ours && !has_checksum && !has_attribute(file, SURVEY_ATTRIBUTE))
        return true;
    const exr_attribute_t *recipe = attribute_of(file, RECIPE_ATTRIBUTE, EXR_ATTR_STRING);
    if (!file->facts.is_ours || strlen(recipe->string->str) != (size_t)recipe->string->length)
        return refuse_attribute(file, RECIPE_ATTRIBUTE, error);
    if (file->bias != COUNT_BIAS)
        return refuse_attribute(file, "IterationsBias", error);
    if (!has_checksum)
        return true;
    const void *survey = bytes_of(file, SURVEY_ATTRIBUTE, sizeof file->survey);
    if (!survey)
        return refuse_attribute(file, SURVEY_ATTRIBUTE, error);
    const size_t size = border_size(file);
    const int32_t checksum = checksum_attributes(recipe->string->str, survey,
                                                 bytes_of(file, BORDER_ATTRIBUTE, size), size);
    if (number_of(file, CHECKSUM_ATTRIBUTE, INT64_MAX) != checksum)
        return refuse_attribute(file, CHECKSUM_ATTRIBUTE, error);
    return true;
}

static struct texture texture_of(const struct sample_file *file)
{
    const exr_attribute_t *density = attribute_of(file, DENSITY_ATTRIBUTE, EXR_ATTR_DOUBLE);
    const int64_t kind = number_of(file, TEXTURE_ATTRIBUTE, TEXTURE_NONE);
    if (!density || kind < 0 || kind > TEXTURE_TRAP || !(file->facts.channels & CHANNELS_TAIL))
        return (struct texture){.kind = TEXTURE_NONE};
    return (struct texture){.kind = (enum texture_kind)kind, .density = density->d};
}

bool read_attributes(struct sample_file *file, struct error *error)
{
    struct sample_file_facts *facts = &file->facts;
    const char *recipe = text_of(file, RECIPE_ATTRIBUTE),
               *fraktaler = text_of(file, FRAKTALER_ATTRIBUTE),
               *kalles = text_of(file, KALLES_ATTRIBUTE);
    facts->is_ours = recipe != NULL;
    facts->location = recipe ? recipe : fraktaler ? fraktaler : kalles;
    file->is_dey_up = kalles && facts->location == kalles;
    file->bias = number_of(file, "IterationsBias", COUNT_BIAS);
    facts->iteration_limit = number_of(file, "Iterations", 0);
    facts->texture = texture_of(file);
    if (!read_survey(file, error) || !read_border(file, error))
        return false;
    return check_our_attributes(file, error);
}
