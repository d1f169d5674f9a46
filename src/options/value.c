#include "options/row.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <strings.h>

void value_complain(const struct value *value, const char *format, ...)
{
    char expected[sizeof value->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(expected, sizeof expected, format, arguments);
    va_end(arguments);
    const size_t shown = quoted_length(value->text);
    error_set(value->error, ERROR_USAGE, "--%s '%.*s%s': expected %s", value->row->name, (int)shown,
              value->text, value->text[shown] ? "..." : "", expected);
}

bool value_is(const struct value *value, const char *word)
{
    return strcasecmp(value->text, word) == 0;
}

bool scan_wholes(const char *text, const char *separators, uint32_t *wholes)
{
    for (size_t i = 0;; i++) {
        char *end;
        const unsigned long number = strtoul(text, &end, 10);
        end += *end == ' ';
        const int separator = *end == '*' ? 'x' : tolower((unsigned char)*end);
        if (!isdigit((unsigned char)*text) || number > MAX_SIDE || separator != separators[i])
            return false;
        wholes[i] = (uint32_t)number;
        if (!*end)
            return true;
        text = skip_blanks(end + 1);
    }
}

bool value_complex(const struct value *value, struct decimal *re, struct decimal *im)
{
    if (!scan_complex(value->plain, re, im))
        return REFUSE_VALUE(value, "two decimals, as -0.75,0.1 or -0.75+0.1i");
    if (fabs(re->value) > FARTHEST_CENTRE || fabs(im->value) > FARTHEST_CENTRE)
        return REFUSE_VALUE(value, "two decimals between -1e50 and 1e50");
    return true;
}

bool value_zoom(const struct value *value, struct floatexp *zoom)
{
    struct decimal number;
    plain_factor(value->plain);
    const bool is_number = decimal_parse(value->plain, &number);
    if (!is_number || !zoom_is_allowed(&number))
        return REFUSE_VALUE(value, "a number from 1e-40 to 1e1000000");
    *zoom = decimal_to_floatexp(&number);
    return true;
}

bool scan_color(const char *text, hex_color *color)
{
    static const char *const NAMED[][2] = {{"black", "000"}, {"white", "fff"}, {"gray", "808080"},
                                           {"red", "f00"},   {"green", "0f0"}, {"blue", "00f"}};
    const char *hex = text + (text[0] == '#');
    for (size_t i = 0; i < COUNT_OF(NAMED); i++) {
        if (strcasecmp(text, NAMED[i][0]) == 0)
            hex = NAMED[i][1];
    }
    size_t length = strspn(hex, "0123456789abcdefABCDEF");
    if (hex[length] || (length != 3 && length != 6))
        return false;
    *color = (hex_color)strtoul(hex, NULL, 16);
    if (length == 3)
        *color = ((*color & 0xf00) << 8 | (*color & 0xf0) << 4 | (*color & 0xf)) * 0x11;
    return true;
}

bool value_color(const struct value *value, hex_color *color)
{
    if (!scan_color(value->text, color))
        return REFUSE_VALUE(value, COLOR_FORMS);
    return true;
}
