/* Compiles every vector algorithm for one instruction set, and defines ISA(routines). Include an
 * ops_*.h first. */
#ifndef ENGINE_CPU_TEMPLATES_H
#define ENGINE_CPU_TEMPLATES_H

#include "engine/cpu/derivative_template.h"
#include "engine/cpu/escape_template.h"
#include "engine/cpu/perturb_template.h"
#include "engine/cpu/revisit_template.h"

const struct cpu_routines ISA(routines) = {
    .iterate = ISA(iterate),
    .trace_derivatives = ISA(trace_derivatives),
    .advance_orbits = ISA(advance_orbits),
    .record_orbits = ISA(record_orbits),
    .take_legs = ISA(take_legs),
    .sweeps = &ISA(sweeps),
    .spin = ISA(spin),
};

#endif
