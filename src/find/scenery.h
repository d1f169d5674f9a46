/* A quick look at a view, to tell a picture from noise or from a blank. */
#ifndef FIND_SCENERY_H
#define FIND_SCENERY_H

#include "find.h"

/* A point that outlasts the limit counts as inside. The result is the same on every machine. */
bool measure_scenery(const struct scene *scene, int64_t limit, const struct control *control,
                     struct scenery *scenery, struct error *error);

#endif
