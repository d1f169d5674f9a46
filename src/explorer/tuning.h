/* The keys that step through the values of an option. */
#ifndef EXPLORER_TUNING_H
#define EXPLORER_TUNING_H

#include "explorer/trail.h"

/* Adds a stop at which the key's option has its next value, or for a capital the one before.
 * Returns false if it has added none. Either way, the notice gets anything that the user should be
 * told. */
bool trail_tune(struct trail *trail, long character, struct error *notice);

#endif
