/* What each type of row does with a value, and how it writes one. */
#include "options/row.h"

#include <stdlib.h>

static void store_whole(void *field, size_t size, int64_t number)
{
    if (size == sizeof(bool))
        *(bool *)field = number != 0;
    else if (size == sizeof(int32_t))
        *(int32_t *)field = (int32_t)number;
    else
        *(int64_t *)field = number;
}

static int64_t load_whole(const void *field, size_t size)
{
    if (size == sizeof(bool))
        return *(const bool *)field;
    return size == sizeof(int32_t) ? *(const int32_t *)field : *(const int64_t *)field;
}

const char *option_choice(const struct option_row *row, size_t index)
{
    if (row->list)
        return row->list(index);
    return row->choices ? row->choices[index] : NULL;
}

const char *option_choices(const struct option_row *row, const char *separator,
                           char text[OPTION_TEXT_SIZE])
{
    size_t used = 0;
    text[0] = '\0';
    for (size_t i = 0; option_choice(row, i) && used < OPTION_TEXT_SIZE; i++)
        used += (size_t)snprintf(text + used, OPTION_TEXT_SIZE - used, "%s%s", i ? separator : "",
                                 option_choice(row, i));
    return text;
}

const char *row_separator(const struct option_row *row)
{
    for (size_t i = 0; option_choice(row, i); i++) {
        if (strchr(option_choice(row, i), ','))
            return " | ";
    }
    return ", ";
}

/* As people write it: 1000000, and 1e15 rather than 1e+15. */
static void format_bound(double bound, char text[32])
{
    snprintf(text, 32, "%.7g", bound);
    char *plus = strchr(text, '+');
    if (plus)
        snprintf(plus, 5, "%d", (int)strtol(plus, NULL, 10) % 1000);
}

const char *option_range(const struct option_row *row, char text[OPTION_TEXT_SIZE])
{
    char least[32], most[32];
    format_bound(row->least, least);
    format_bound(row->most, most);
    snprintf(text, OPTION_TEXT_SIZE, "from %s to %s", least, most);
    return text;
}

bool value_choice(const struct value *value, size_t *index)
{
    const struct option_row *row = value->row;
    for (*index = 0; option_choice(row, *index); ++*index) {
        if (value_is(value, option_choice(row, *index)))
            return true;
    }
    char names[OPTION_TEXT_SIZE];
    return REFUSE_VALUE(value, "one of %s", option_choices(row, row_separator(row), names));
}

static bool read_number(const struct option_row *row, const struct value *value, double *number)
{
    *number = 0;
    if (row->zero_word && value_is(value, row->zero_word))
        return true;
    const bool is_whole = row->type == TYPE_INTEGER;
    if (is_whole)
        plain_whole(value->plain);
    if (scan_number(value->plain, row->least, row->most, is_whole, number))
        return true;
    char range[OPTION_TEXT_SIZE];
    return REFUSE_VALUE(value, "a %snumber%s%s %s%s%s", is_whole ? "whole " : "",
                        row->unit ? " of " : "", row->unit ? row->unit : "",
                        option_range(row, range), row->zero_word ? ", or " : "",
                        row->zero_word ? row->zero_word : "");
}

static bool read_field(const struct option_row *row, const struct value *value, void *field)
{
    double number;
    switch (row->type) {
    case TYPE_CUSTOM:
    case TYPE_TEXT:
        break;
    case TYPE_CONSTANT:
    case TYPE_CHOICE:
        store_whole(field, row->size, row->constant + (int64_t)value->choice);
        break;
    case TYPE_SWITCH:
        *(bool *)field = value->choice == 0;
        break;
    case TYPE_INTEGER:
        if (!read_number(row, value, &number))
            return false;
        store_whole(field, row->size, (int64_t)number);
        break;
    case TYPE_REAL:
        return read_number(row, value, field);
    case TYPE_PATH:
        if (!value->plain[0])
            return REFUSE_VALUE(value, "a path, or - for standard output");
        *(const char **)field = value->text;
        break;
    }
    return true;
}

bool row_read(struct value *value, struct settings *settings)
{
    const struct option_row *row = value->row;
    const bool must_choose = value->text && option_choice(row, 0) && !row->is_open;
    if (must_choose && !value_choice(value, &value->choice))
        return false;
    if (!read_field(row, value, (char *)settings + row->offset))
        return false;
    if (row->action != ACTION_RENDER)
        settings->action = row->action;
    return row->set ? row->set(settings, value) : true;
}

static void write_number(const struct option_row *row, double number, FILE *stream)
{
    if (number == 0 && row->zero_word)
        fputs(row->zero_word, stream);
    else if (number == 0 && row->least > 0)
        return; /* it was never set */
    else if (row->type == TYPE_INTEGER)
        fprintf(stream, "%.0f", number);
    else
        decimal_write(stream, number);
}

static void write_field(const struct option_row *row, const struct job *job, FILE *stream)
{
    const size_t offset = row->offset - offsetof(struct settings, job);
    assert(offset < sizeof *job);
    const void *field = (const char *)job + offset;
    if (row->type == TYPE_SWITCH)
        fputs(*(const bool *)field ? "yes" : "no", stream);
    else if (row->type == TYPE_CHOICE)
        fputs(option_choice(row, (size_t)(load_whole(field, row->size) - row->constant)), stream);
    else if (row->type == TYPE_TEXT)
        fputs(*(const char *const *)field ? *(const char *const *)field : "", stream);
    else if (row->type == TYPE_INTEGER)
        write_number(row, (double)load_whole(field, row->size), stream);
    else
        write_number(row, *(const double *)field, stream);
}

char *row_text(const struct option_row *row, const struct job *job)
{
    struct text text;
    text_open(&text);
    const bool applies = !row->is_for_video || job->video.frames;
    if (applies && row->write)
        row->write(job, text.stream);
    else if (applies)
        write_field(row, job, text.stream);
    return text_close(&text);
}

bool row_goes_without_saying(const struct option_row *row, const char *value)
{
    if (row->has_default_per_fractal)
        return false;
    /* Even the default c has to be given, since that is what asks for a Julia set. */
    if (!value[0] || !row->initial || row->id == OPTION_JULIA)
        return !value[0];
    hex_color initial, color;
    if (value[0] == '#' && scan_color(row->initial, &initial) && scan_color(value, &color))
        return color == initial;
    return strcmp(value, row->initial) == 0;
}
