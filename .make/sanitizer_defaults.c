/* Linked into sanitizer builds, so that a correct run reports nothing without any settings in the
 * environment. The sanitizers call these functions by name. */
#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
const char *__asan_default_options(void);
const char *__lsan_default_options(void);
const char *__lsan_default_suppressions(void);
const char *__tsan_default_options(void);

/* Up to gcc 13, the runtime guesses the bounds of a loaded library's thread-local block from its
 * address. A wrong guess crashes the leak check, so those blocks are not tracked.
 *
 * A suppression matches a library in the stack of the allocation. MPI's libraries have no frame
 * pointers, so only the slow unwinder finds them there. */
const char *__asan_default_options(void)
{
#ifdef WITH_MPI
    return "intercept_tls_get_addr=0:fast_unwind_on_malloc=0";
#else
    return "intercept_tls_get_addr=0";
#endif
}

const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}

/* PoCL never frees its compiler, nor clang's OpenMP runtime its teams, nor an MPI library what it
 * sets up for the job. */
const char *__lsan_default_suppressions(void)
{
    return "leak:libpocl\nleak:libLLVM\nleak:libclang-cpp\nleak:libomp.so\n"
           "leak:libmpi\nleak:libopen-pal\nleak:libopen-rte\nleak:libpmix\nleak:libevent\n"
           "leak:libhwloc\n";
}

/* The OpenMP runtime was not built with the sanitizer, which cannot see its internal locks. */
const char *__tsan_default_options(void)
{
    return "ignore_noninstrumented_modules=1";
}
// NOLINTEND(bugprone-reserved-identifier)

/* The runtime looks for that setting in the environment, and warns if it is not there. */
__attribute__((constructor)) static void tell_the_openmp_runtime(void)
{
    setenv("TSAN_OPTIONS", __tsan_default_options(), 0);
}
