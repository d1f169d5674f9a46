#include "system.h"

#include <stdarg.h>

void control_report(const struct control *control, const char *task, double share_done)
{
    if (control->report)
        control->report(control->context, task, share_done);
}

void control_warn(const struct control *control, const char *format, ...)
{
    char text[NOTICE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    make_printable(text);
    if (control->warn)
        control->warn(control->context, text);
}

struct control control_silenced(const struct control *control)
{
    return (struct control){.cancel = control->cancel};
}

bool control_is_cancelled(const struct control *control)
{
    return control->cancel && atomic_load(control->cancel);
}

bool control_check(const struct control *control, struct error *error)
{
    if (!control_is_cancelled(control))
        return true;
    error_set(error, ERROR_CANCELLED, "cancelled");
    return false;
}
