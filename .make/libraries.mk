# The optional libraries, for build.mk. Each chooses between source files, and NAME=0 leaves it out.
# MINIMAL=1 leaves out all but those given as NAME=1. To add one, add its row here, and its
# packages to .make/packages.
#
#   NAME.purpose   what is lost without it
#   NAME.header    a header that must compile
#   NAME.cflags    for every source file
#   NAME.libs      for the linker
#   NAME.with      the sources that need the library; % matches any text
#   NAME.without   the sources that stand in for them, likewise

include $(dir $(lastword $(MAKEFILE_LIST)))switches.mk
IS_STATIC := $(filter -static -static-pie,$(LDFLAGS))

LIBRARIES += OPENMP
OPENMP.purpose = threads
OPENMP.header  = omp.h
OPENMP.cflags  = -fopenmp
OPENMP.libs    = $(if $(filter parallel,$(VARIANT)),,$(STATIC_LIBGOMP))
OPENMP.with    = src/system/threads_openmp.c
OPENMP.without = src/system/threads_single.c

LIBRARIES += ISAL
ISAL.purpose = faster PNG
ISAL.header  = isa-l/igzip_lib.h
ISAL.libs    = -lisal
ISAL.with    = src/formats/deflate_fast_isal.c
ISAL.without = src/formats/deflate_fast_zlib.c

# jpeglib.h does not compile by itself.
LIBRARIES += JPEG
JPEG.purpose = JPEG files
JPEG.header  = jerror.h
JPEG.libs    = -ljpeg
JPEG.with    = src/formats/jpeg_libjpeg.c
JPEG.without = src/formats/jpeg_none.c

LIBRARIES += MPFR
MPFR.purpose = deep zoom
MPFR.header  = mpfr.h
MPFR.libs    = -lmpfr -lgmp
MPFR.with    = src/numeric/gmp/% src/numeric/fft/%
MPFR.without = src/numeric/precise_none.c

LIBRARIES += SIXEL
SIXEL.purpose = sixel graphics
SIXEL.header  = sixel.h
SIXEL.cflags  = $(call subfolders,sixel)
SIXEL.libs    = -lsixel
SIXEL.with    = src/terminal/sixel_libsixel.c
SIXEL.without = src/terminal/sixel_none.c

# The terminal's keys, which the explorer needs.
LIBRARIES += TERMKEY
TERMKEY.purpose = the explorer
TERMKEY.header  = curses.h
TERMKEY.libs    = $(or $(if $(IS_STATIC),$(call package_libs,--static ncurses)),-lncurses)
TERMKEY.with    = src/explorer/keys_ncurses.c
TERMKEY.without = src/explorer/keys_none.c

# Only its C library: pkg-config would add the C++ ones.
LIBRARIES += OPENEXR
OPENEXR.purpose = EXR files
OPENEXR.header  = openexr.h
OPENEXR.cflags  = $(or $(call package_cflags,OpenEXR),$(call subfolders,OpenEXR Imath))
OPENEXR.libs    = $(or $(filter -L% -lOpenEXRCore%,$(call package_libs,OpenEXR)),-lOpenEXRCore)
OPENEXR.with    = src/formats/openexr/%
OPENEXR.without = src/formats/openexr_none.c

# Only the headers: the loader is opened at run time, which would crash a static program.
LIBRARIES += OPENCL
OPENCL.purpose = GPUs
OPENCL.header  = CL/cl.h
OPENCL.libs    = -ldl
OPENCL.with    = src/engine/opencl/%
OPENCL.without = src/engine/opencl/none.c

# For a row whose flags differ between distributions: $(call package_cflags,PACKAGE). Its headers
# count as the system's, so that they escape this project's warnings.
package_cflags = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $(1) 2>/dev/null))
package_libs = $(shell pkg-config --libs $(1) 2>/dev/null)

# $(call subfolders,NAMES): flags for the folders of those names, wherever the compiler looks for headers.
HEADER_PATH := $(shell $(CC) $(CPPFLAGS) -E -v -x c /dev/null 2>&1 | sed -n 's,^ \([^ ]*\)$$,\1,p')
subfolders = $(addprefix -isystem ,$(wildcard $(foreach name,$(1),$(HEADER_PATH:%=%/$(name)))))

# ---- Looking for them.

links = $(shell echo 'int main(void) { return 0; }' | $(CC) $(CPPFLAGS) -include $(1) -x c - \
	$(LDFLAGS) $(2) -o /dev/null 2>/dev/null && echo 1)

# gcc's OpenMP runtime is linked statically where it can be; src/system/threads_openmp.c says why.
# The `parallel` build keeps the shared one, in front of which OpenMP's profilers put their own.
LIBGOMP := -l:libgomp.a -Wl,--as-needed
IS_CLANG := $(findstring clang,$(shell $(CC) --version 2>&1))
STATIC_LIBGOMP := $(if $(IS_CLANG),,$(if \
	$(call links,omp.h,-fopenmp -u GOMP_parallel $(LIBGOMP)),$(LIBGOMP)))

$(foreach name,$(LIBRARIES),$(call read_switch,$(name)))
is_left_out = $(filter 0,$(or $($(1)),$(if $(filter 1,$(MINIMAL)),0)))
is_found = $(call links,$($(1).header),$($(1).cflags) $($(1).libs))

LEFT_OUT := $(strip $(foreach name,$(LIBRARIES),$(if $(call is_left_out,$(name)),$(name))))
WANTED := $(filter-out $(LEFT_OUT),$(LIBRARIES))
LINKABLE := $(filter-out $(if $(IS_STATIC),OPENCL),$(WANTED))
FOUND := $(strip $(foreach name,$(LINKABLE),$(if $(call is_found,$(name)),$(name))))
NOT_FOUND := $(filter-out $(FOUND),$(WANTED))

# $(call column,NAMES,FIELD)
column = $(foreach name,$(1),$($(name).$(2)))
LIBRARY_CFLAGS := $(call column,$(FOUND),cflags)
LIBRARY_LIBS := $(call column,$(FOUND),libs)

# The sources of the side that was not chosen. A stand-in may match the pattern of those it replaces.
ABSENT := $(LEFT_OUT) $(NOT_FOUND)
unchosen = $(filter $(call column,$(FOUND),without),$(1)) \
	$(filter-out $(call column,$(ABSENT),without),$(filter $(call column,$(ABSENT),with),$(1)))

# For scripts: make -s -f .make/libraries.mk print-FOUND
print-%:
	@echo $($*)
