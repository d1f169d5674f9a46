# Compiles one variant. The Makefile calls this with VARIANT=release, single_thread, parallel, mpi
# or static.

# ---- Names. Each variant has its own objects, so switching never needs `make clean`.

ifeq ($(filter release single_thread parallel mpi static,$(VARIANT)),)
$(error VARIANT=$(VARIANT) is unknown here; use release, single_thread, parallel, mpi or static)
endif
ifeq ($(VARIANT),mpi)
MPICC ?= mpicc
override CC := $(MPICC)
endif
include $(dir $(lastword $(MAKEFILE_LIST)))flags.mk

OUT := builds/$(VARIANT)$(SUFFIX)
BINARY := $(if $(filter builds/release,$(OUT)),mandelbrot,builds/mandelbrot_$(VARIANT)$(SUFFIX))

# ---- The compiler, the libraries, and the sources that they choose.

ifeq ($(VARIANT),mpi)
ifeq ($(shell command -v $(firstword $(MPICC))),)
$(error $(MPICC) is missing; `make deps mpi` installs it. On Fedora and most clusters it is then outside \
	the PATH until you load its module, as in `module load mpi/openmpi-$(shell uname -m)`)
endif
endif

ifeq ($(VARIANT),single_thread)
override OPENMP := 0
endif
ifeq ($(VARIANT),static)
override LDFLAGS += -static -s
endif
include .make/libraries.mk

HAS_PNG := $(call links,png.h,-lpng -lz -lm)
ifeq ($(HAS_PNG),)
$(error $(CC) cannot build with $(if $(IS_STATIC),a static libpng; `make deps static`,libpng; `make deps`) \
	installs what is missing)
endif
ifeq ($(VARIANT)$(filter OPENMP,$(FOUND)),parallel)
$(error $(CC) cannot build with OpenMP; clang needs libomp-dev (apt) or libomp-devel (dnf))
endif

ARCH := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
KERNELS_x86_64 := avx2 avx512
KERNELS_aarch64 := neon sve
OTHER_KERNELS := $(filter-out $(KERNELS_$(ARCH)),$(KERNELS_x86_64) $(KERNELS_aarch64))

ALL_SOURCES := $(filter-out src/lab/%,$(sort $(wildcard src/*.c src/*/*.c src/*/*/*.c)))
SOURCES := $(filter-out $(call unchosen,$(ALL_SOURCES)) $(OTHER_KERNELS:%=src/engine/cpu/%.c) \
	$(OTHER_KERNELS:%=src/numeric/fft/%.c) \
	src/job/ranks/%_$(if $(filter mpi,$(VARIANT)),single,mpi).c,$(ALL_SOURCES)) \
	$(if $(IS_SANITIZED),.make/sanitizer_defaults.c) \
	$(if $(and $(IS_STATIC),$(filter TERMKEY,$(FOUND))),.make/static_terminfo.c)
LIBS := $(LIBRARY_LIBS) -lpng -lz -lm $(LDLIBS)
include .make/opencl.mk

# ---- Flags.

# The user's flags come last, and so win.
FLAGS := -std=c11 -D_GNU_SOURCE -Iinclude -Isrc -pthread -fopenmp-simd $(LIBRARY_CFLAGS) \
	$(WARNINGS) $(ARITHMETIC) $(VARIANT_FLAGS) $(USER_FLAGS)

# An instruction set is enabled for its one object, so the program starts on any processor.
$(OUT)/src/engine/cpu/avx2.o $(OUT)/src/numeric/fft/avx2.o: ISA_FLAGS := -mavx2 -mfma
$(OUT)/src/engine/cpu/avx512.o $(OUT)/src/numeric/fft/avx512.o: ISA_FLAGS := -mavx512f -mfma
$(OUT)/src/engine/cpu/sve.o: ISA_FLAGS := -march=armv8.2-a+sve

$(OUT)/.make/static_terminfo.o: FLAGS += -Wno-overlength-strings \
	-DVT100='"$(or $(shell infocmp -0 -q -Q1 vt100),$(error infocmp cannot describe a vt100; \
	`make deps static` installs it))"'

# The initialisers of newer OpenEXRs leave fields out.
$(OUT)/src/formats/openexr/%.o: FLAGS += -Wno-missing-field-initializers

# The kernels are inlined into a few huge functions, and gcc would spend half of their build on
# following each variable for the debugger. A sanitizer would spend minutes on such functions, so
# there ALWAYS_INLINE is turned off.
$(patsubst %,$(OUT)/src/engine/cpu/%.o,portable $(KERNELS_$(ARCH))): \
	FLAGS += $(call accepted,-fno-var-tracking-assignments) $(if $(IS_SANITIZED),-U__OPTIMIZE__)

# ---- Rules. Objects depend on a record of the compiler's command, and programs on one of the
# linker's. Each is rewritten when it changes, so another choice of sources only links again.

COMPILING := $(strip $(CC) $(CPPFLAGS) $(FLAGS))
LINKING := $(strip $(LDFLAGS) $(LIBS) $(SOURCES))
$(shell mkdir -p $(OUT))
ifneq ($(COMPILING),$(shell cat $(OUT)/compiling 2>/dev/null))
$(file >$(OUT)/compiling,$(COMPILING))
endif
ifneq ($(LINKING),$(shell cat $(OUT)/linking 2>/dev/null))
$(file >$(OUT)/linking,$(LINKING))
ifeq ($(IS_SILENT),)
$(info Optional libraries found: $(or $(FOUND),none)$(if $(LEFT_OUT),; left out: $(LEFT_OUT))$(if \
	$(NOT_FOUND),$(if $(IS_STATIC),,; not found: $(NOT_FOUND) (`make deps` installs them))))
endif
endif

ifneq ($(and $(IS_STATIC),$(NOT_FOUND)),)
$(call note,left out for lack of a static form: $(foreach name,$(NOT_FOUND),$(name) ($($(name).purpose))))
endif

# A student's first try at threads, which would otherwise do nothing and say nothing.
OWN_TEAMS := $(filter-out $(OPENMP.with),$(shell grep -lE 'pragma\s+omp\s+(parallel|for)' \
	$(filter src/%,$(SOURCES))))
ifneq ($(OWN_TEAMS),)
$(call note,$(if $(filter OPENMP,$(FOUND)),the threads already share the bands$(comma) so the omp \
	parallel in $(OWN_TEAMS) gets one thread unless you run with -j 1,this build has no OpenMP$(comma) so \
	the omp parallel in $(OWN_TEAMS) is ignored). In `make lab` the loop and its threads are yours.)
endif
ifneq ($(and $(filter thread,$(ASKED_SANITIZERS)),$(filter OPENMP,$(FOUND)),$(if $(IS_CLANG),,gcc)),)
$(call note,with gcc and OpenMP$(comma) ThreadSanitizer reports races that are not there. Use SANITIZE=thread.)
endif

OBJECTS := $(SOURCES:%.c=$(OUT)/%.o)

.PHONY: program objects run flamegraph stand-ins kernels fuzzer tests check
.DELETE_ON_ERROR:
.SECONDARY:
.DEFAULT_GOAL := program

program: $(BINARY)
	@:

objects: $(OBJECTS)
	@:

# For lint: the other architectures' kernels, the sources that replace the libraries found, and the
# lab but for the student's file.
stand-ins: $(patsubst %.c,$(OUT)/%.o,$(filter $(call column,$(FOUND),without),$(ALL_SOURCES)) \
	$(filter-out %/lab.c,$(wildcard src/lab/*.c)))
kernels: $(filter $(OUT)/src/engine/cpu/%,$(OBJECTS))

# gprof skips names with a dot, such as escape_time.fma, and charges their time to a neighbour.
$(BINARY): $(OBJECTS) $(OUT)/linking
	$(call show,link)$(CC) $(FLAGS) $(LDFLAGS) $(filter %.o,$^) $(LIBS) -o $@
ifeq ($(GPROF),1)
	@nm $@ | awk '$$2 ~ /[tT]/ && $$3 ~ /\./ { old = $$3; gsub(/\./, "_", $$3); print old, $$3 }' | \
		sort -u > $(OUT)/renames
	@objcopy --redefine-syms=$(OUT)/renames $@
endif

# For `make run`, whichever variant this is.
run: $(BINARY)
	./$(BINARY) $(ARGS)

flamegraph: $(BINARY)
	@RANKS=$(if $(filter mpi,$(VARIANT)),$(or $(RANKS),2)) .make/flamegraph.sh ./$(BINARY) $(ARGS)

$(OUT)/%.o: %.c $(OUT)/compiling
	@mkdir -p $(@D)
	$(call show,cc  )$(CC) $(CPPFLAGS) $(FLAGS) $(ISA_FLAGS) -MMD -MP -c $< -o $@

# ---- Tests.

TESTS := $(patsubst %.c,$(OUT)/%,$(wildcard tests/test_*.c))
TEST_SUPPORT := $(patsubst %.c,$(OUT)/%.o,$(wildcard tests/support/*.c))

$(OUT)/tests/%.o: FLAGS := $(filter-out $(WARNINGS),$(FLAGS)) -Wall -Itests \
	$(ABSENT:%=-DWITHOUT_%)

$(TESTS:%=%.o) $(TEST_SUPPORT): $(OUT)/linking

# With everything inlined, this one object would take a minute.
ifeq ($(ARCH),x86_64)
$(OUT)/tests/support/emulated_avx512.o: ISA_FLAGS := -mavx2 -mfma -Wno-psabi -O1 -g0 -U__OPTIMIZE__
endif

# tests/test_benchmark.c has quick stand-ins for these.
$(OUT)/tests/test_benchmark: WRAPPED := job_run measure measure_bandwidth

# tests/test_part.c hides /proc.
$(OUT)/tests/test_part: WRAPPED := access

$(TESTS): %: %.o $(TEST_SUPPORT) $(filter-out %/main.o,$(OBJECTS)) $(OUT)/linking
	$(call show,link)$(CC) $(FLAGS) $(LDFLAGS) $(WRAPPED:%=-Wl,--wrap=%) $(filter %.o,$^) -lcmocka $(LIBS) -o $@

# Needs clang, SANITIZE=1 and CFLAGS=-fsanitize=fuzzer-no-link.
fuzzer: $(OUT)/fuzz_import
$(OUT)/fuzz_import: $(OUT)/tests/fuzz/fuzz_import.o $(filter-out %/main.o,$(OBJECTS)) $(OUT)/linking
	$(call show,link)$(CC) $(FLAGS) -fsanitize=fuzzer $(LDFLAGS) $(filter %.o,$^) $(LIBS) -o $@

tests: $(BINARY) $(TESTS)
	@:

# Intel's OpenCL driver cannot be loaded under ASan, so a sanitized build's tests see only PoCL.
POCL_ONLY := $(addprefix OCL_ICD_VENDORS=,$(wildcard /etc/OpenCL/vendors/pocl.icd))

check: tests
	@$(if $(call on,SANITIZE),$(POCL_ONLY)) LEFT_OUT="$(LEFT_OUT)" tests/run.sh $(BINARY) $(TESTS)

-include $(wildcard $(OUT)/*/*.d $(OUT)/*/*/*.d $(OUT)/*/*/*/*.d)
