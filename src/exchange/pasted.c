/* Coordinates as people paste them, and the files and links of programs that have no reader of
 * their own. Nothing says which program they are for, so only labels that mean the same everywhere
 * are used. unused.c has the rule for the rest. */
#include "exchange/pasted.h"

#include <string.h>
#include <strings.h>

#include "exchange/formats.h"
#include "exchange/mapping.h"

static bool is_in_table(const struct entry *entry, const char *table)
{
    return entry->table && strcmp(entry->table, table) == 0;
}

static bool is_switch(const char *value)
{
    return is_off_value(value) || is_listed(value, " 1 true yes on ");
}

static enum label meaning_in_julia_group(const struct entry *entry)
{
    if (has_word(entry->key, " enabled active "))
        return is_switch(entry->value) ? LABEL_JULIA_SWITCH : LABEL_UNKNOWN;
    const enum label label = label_meaning(entry->key);
    return label == LABEL_RE   ? LABEL_JULIA_RE
           : label == LABEL_IM ? LABEL_JULIA_IM
           : label == LABEL_C  ? LABEL_JULIA
                               : LABEL_UNKNOWN;
}

static enum label meaning_of(const struct entry *entry)
{
    const char *value = entry->value;
    if (is_in_table(entry, JULIA_TABLE))
        return meaning_in_julia_group(entry);
    if (!*entry->key)
        return is_complex_value(value) ? LABEL_CENTER : LABEL_UNKNOWN;
    const enum label label = label_meaning(entry->key);
    if (label == LABEL_JULIA || label == LABEL_JULIA_SWITCH)
        return is_switch(value) ? LABEL_JULIA_SWITCH : LABEL_JULIA;
    if (strcmp(value, "false") == 0 || strcmp(value, "null") == 0)
        return LABEL_UNKNOWN;
    if (label == LABEL_NUMBER && !is_large_whole(value))
        return strcasecmp(entry->key, "i") == 0 && strchr(value, '.') ? LABEL_IM : LABEL_UNKNOWN;
    /* "Location: Seahorse Valley" is a title. */
    return strpbrk(value, DECIMAL_DIGITS) || label != LABEL_CENTER ? label : LABEL_UNKNOWN;
}

static void sort_entries(struct reader *reader, struct paste *paste, bool of_notes)
{
    for (size_t i = 0; i < reader->entry_count; i++) {
        struct entry *entry = &reader->entries[i];
        const enum label label = meaning_of(entry);
        if (label == LABEL_UNKNOWN || is_in_table(entry, NOTES_TABLE) != of_notes)
            continue;
        const struct entry *earlier = paste->entries[label];
        begin_parts(reader, *entry->key ? label_parts(entry->key) : PART_CENTER);
        if (earlier && strcmp(earlier->value, entry->value) != 0)
            complain(reader, entry->line,
                     "%s already has another value, on line %zu; expected one location",
                     *entry->key ? entry->key : "the centre", earlier->line);
        begin_parts(reader, NO_PART);
        entry->is_used = true;
        paste->entries[label] = entry;
    }
}

static bool has_any(const struct paste *paste, enum label first, enum label last)
{
    for (enum label label = first; label <= last; label++) {
        if (paste->entries[label])
            return true;
    }
    return false;
}

/* Hands an entry over to the rule for those that were not used. */
static void pass_over(struct paste *paste, enum label label)
{
    if (paste->entries[label])
        paste->entries[label]->is_used = false;
}

static void emit_center(struct reader *reader, struct paste *paste)
{
    struct entry **entries = paste->entries;
    /* Beside an imaginary part that has no other partner, r is no radius. */
    if (entries[LABEL_IM] && !entries[LABEL_RE] && entries[LABEL_RADIUS] &&
        strcasecmp(entries[LABEL_RADIUS]->key, "r") == 0) {
        entries[LABEL_RE] = entries[LABEL_RADIUS];
        entries[LABEL_RADIUS] = NULL;
    }
    const struct entry *re = entries[LABEL_RE], *im = entries[LABEL_IM];
    const struct entry *whole = entries[LABEL_CENTER] ? entries[LABEL_CENTER] : entries[LABEL_C];
    if (!re && !im && !whole)
        return;
    paste->stated |= PART_CENTER;
    /* Beside another centre, c is the constant of a Julia set, which may or may not be drawn. */
    if (entries[LABEL_C] && (re || entries[LABEL_CENTER]) && !(paste->stated & PART_FRACTAL))
        refuse_parts(reader, entries[LABEL_C], PART_FRACTAL, "may be the constant of a Julia set");
    begin_parts(reader, PART_CENTER);
    if (!re != !im) {
        const struct entry *half = re ? re : im;
        complain(reader, half->line,
                 "%s has no partner: expected both a real and an imaginary part", half->key);
    } else if (re && entries[LABEL_CENTER]) {
        refuse_parts(reader, whole, PART_CENTER, "is a second centre");
    } else if (re) {
        char *last = editable(reader, im) + strlen(im->value) - 1;
        if (last > im->value && (*last == 'i' || *last == 'j'))
            *last = '\0';
        emit_center_parts(reader, re, im);
    } else {
        emit(reader, whole, OPTION_CENTER, whole->value);
    }
    begin_parts(reader, NO_PART);
}

/* The view's height is 4 / zoom, so its radius is 2 / zoom. Returns false after a complaint. */
static bool scan_zoom(struct reader *reader, const struct entry *entry, enum label label,
                      struct floatexp *zoom)
{
    struct decimal number;
    if (!entry_decimal(reader, entry, label == LABEL_ZOOM, &number))
        return false;
    *zoom = decimal_to_floatexp(&number);
    if (zoom->mantissa <= 0)
        return REFUSE_ENTRY(reader, entry, "a number above 0, such as 0.005 or 2e-30");
    if (label != LABEL_ZOOM)
        *zoom = floatexp_divide(floatexp_make(label == LABEL_RADIUS ? 2 : 4, 0), *zoom);
    return true;
}

/* The first of a zoom, a radius and a diameter is used, and the others must agree with it. */
static void emit_scale(struct reader *reader, struct paste *paste)
{
    static const double ROUNDING = 0.01; /* of numbers with three digits */
    struct floatexp first = floatexp_make(0, 0);
    for (enum label label = LABEL_ZOOM; label <= LABEL_DIAMETER; label++) {
        const struct entry *entry = paste->entries[label];
        if (!entry)
            continue;
        paste->stated |= PART_ZOOM;
        begin_parts(reader, PART_ZOOM);
        struct floatexp zoom;
        if (!scan_zoom(reader, entry, label, &zoom))
            break;
        if (first.mantissa == 0 && label == LABEL_ZOOM)
            emit(reader, entry, OPTION_ZOOM, entry->value);
        else if (first.mantissa == 0)
            emit_zoom(reader, entry, zoom);
        else if (fabs(floatexp_to_double(floatexp_divide(zoom, first)) - 1) > ROUNDING)
            refuse_parts(reader, entry, PART_ZOOM, "gives another zoom than an earlier label");
        first = zoom;
    }
    begin_parts(reader, NO_PART);
}

/* The middle and half the length of one side of the view. Returns false after a complaint. */
static bool measure_side(struct reader *reader, struct entry *const ends[2],
                         char middle[HALF_SUM_SIZE], struct floatexp *half_length)
{
    struct decimal least, most;
    if (!entry_decimal(reader, ends[0], false, &least) ||
        !entry_decimal(reader, ends[1], false, &most))
        return false;
    if (!half_sum(&least, 1, &most, middle))
        return REFUSE_ENTRY(reader, ends[1], "corners below 1e50 with at most 4000 decimal places");
    *half_length = half_distance(&least, &most);
    if (half_length->mantissa <= 0)
        return REFUSE_ENTRY(reader, ends[1], "a number above that of the opposite side");
    return true;
}

/* They give whichever of the centre and the zoom the text does not state. */
static void emit_corners(struct reader *reader, struct paste *paste)
{
    struct entry **sides = &paste->entries[LABEL_RE_MIN];
    const unsigned wanted = (PART_CENTER | PART_ZOOM) & ~paste->stated;
    if (!wanted || !sides[0] || !sides[1] || !sides[2] || !sides[3]) {
        for (enum label label = LABEL_RE_MIN; label <= LABEL_IM_MAX; label++)
            pass_over(paste, label);
        return;
    }
    paste->stated |= wanted;
    begin_parts(reader, wanted);
    char re[HALF_SUM_SIZE], im[HALF_SUM_SIZE];
    struct floatexp half_width, half_height;
    const bool is_measured = measure_side(reader, &sides[0], re, &half_width) &&
                             measure_side(reader, &sides[2], im, &half_height);
    if (is_measured && (wanted & PART_CENTER))
        emit_format(reader, sides[0], OPTION_CENTER, "%s,%s", re, im);
    if (is_measured && (wanted & PART_ZOOM))
        emit_zoom(reader, sides[2], floatexp_divide(floatexp_make(2, 0), half_height));
    begin_parts(reader, NO_PART);
}

/* The plain word for a zoom, where nothing more exact is given. */
static void emit_magnification(struct reader *reader, struct paste *paste)
{
    const struct entry *entry = paste->entries[LABEL_MAGNIFICATION];
    if (!entry || (paste->stated & PART_ZOOM)) {
        pass_over(paste, LABEL_MAGNIFICATION);
        return;
    }
    paste->stated |= PART_ZOOM;
    emit_zoom_text(reader, entry);
    remark(reader, "%.30s is taken as the zoom, though programs scale it differently", entry->key);
}

static void emit_pasted_limit(struct reader *reader, struct paste *paste)
{
    const struct entry *named = paste->entries[LABEL_ITERATIONS];
    const struct entry *limit = named ? named : paste->entries[LABEL_NUMBER];
    if (!limit)
        return;
    paste->stated |= PART_LIMIT;
    emit_limit(reader, limit);
    if (named && paste->entries[LABEL_NUMBER])
        drop(reader, "line %zu (%.30s)", paste->entries[LABEL_NUMBER]->line,
             paste->entries[LABEL_NUMBER]->key);
}

static void account_for_unused(struct reader *reader, const struct paste *paste)
{
    const struct entry *mode = paste->entries[LABEL_JULIA_SWITCH];
    const bool is_julia_off = mode && is_off_value(mode->value);
    for (size_t i = 0; i < reader->entry_count; i++) {
        struct entry entry = reader->entries[i];
        const bool is_julias = is_in_table(&entry, JULIA_TABLE);
        if (entry.is_used || strcmp(entry.value, "false") == 0 || strcmp(entry.value, "null") == 0)
            continue;
        if (is_julia_off && (is_julias || has_word(entry.key, " julia ")))
            continue;
        /* Notes may speak of any angle or power. */
        const unsigned stated =
            paste->stated | (is_in_table(&entry, NOTES_TABLE) ? PART_ROTATION | PART_POWER : 0);
        entry.table = is_julias ? JULIA_TABLE : NULL;
        if (is_julias && label_parts(entry.key))
            refuse_parts(reader, &entry, label_parts(entry.key) | PART_FRACTAL,
                         "stands among the settings of a Julia set");
        else if (!refuse_unused(reader, &entry, stated) &&
                 (*entry.key || strpbrk(entry.value, DECIMAL_DIGITS)))
            drop(reader, "line %zu (%.30s)", entry.line, *entry.key ? entry.key : entry.value);
    }
}

static bool may_place_view(const struct reader *reader, const struct paste *paste)
{
    for (size_t i = 0; i < reader->entry_count; i++) {
        const struct entry *entry = &reader->entries[i];
        if ((label_parts(entry->key) & PART_CENTER) && strchr(entry->value, '.'))
            return true;
    }
    return has_any(paste, LABEL_RE, LABEL_MAGNIFICATION);
}

bool read_pasted(struct reader *reader)
{
    struct paste paste = {0};
    const bool has_kalles_colons =
        has_line(reader->at, "Re:") && has_line(reader->at, "Im:") && has_line(reader->at, "Zoom:");
    read_pasted_entries(reader);
    sort_entries(reader, &paste, false);
    if (!has_any(&paste, LABEL_RE, LABEL_IM_MAX))
        sort_entries(reader, &paste, true);
    if (!may_place_view(reader, &paste))
        return REFUSE_LINE(reader, 0,
                           "not a location: expected coordinates such as 'Re: -0.75', a "
                           "recipe, .kfr, .f3.toml, rust-fractal .toml, .par, PNG or JPEG (a "
                           "palette goes after --palette)");
    emit_pasted_fractal(reader, &paste);
    emit_center(reader, &paste);
    emit_scale(reader, &paste);
    emit_corners(reader, &paste);
    emit_magnification(reader, &paste);
    emit_pasted_limit(reader, &paste);
    account_for_unused(reader, &paste);
    const unsigned missing = ~(paste.stated | reader->unread_parts);
    if ((missing & PART_CENTER) && !paste.is_julia)
        remark(reader, "it gives no centre");
    if (missing & PART_ZOOM)
        remark(reader, "it gives no zoom or radius");
    /* The head of a .kfr, with other lines round it, keeps that program's downward axis. */
    if (has_kalles_colons)
        emit(reader, &(struct entry){0}, OPTION_FLIP, "yes");
    return !reader->has_failed;
}
