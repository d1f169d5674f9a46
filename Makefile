# `make help` lists the targets. This file names them; .make/build.mk compiles one variant.

include .make/switches.mk

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*MANDELBROT_VERSION "\(.*\)"/\1/p' include/options.h)

# Libraries are looked for as build.mk is read, so one that `deps` has just installed is found.
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell getconf _NPROCESSORS_ONLN))
BUILD = $(MAKE) --no-print-directory $(JOBS) -f .make/build.mk
LAB = $(MAKE) --no-print-directory $(JOBS) -f .make/lab.mk

# Goals run one after another, so `deps` is over before the next starts. Each compiles in parallel.
.NOTPARALLEL:
.PHONY: all release deps run single_thread parallel mpi test test-mpi test-threads test-walk test-arm lint fuzz bench gallery workbench \
	lab lab-objects static test-static scaling flamegraph compare roofline install uninstall dist clean help

all: ## build ./mandelbrot
	+@$(BUILD) VARIANT=release

# ./mandelbrot itself, whatever variant was asked for.
RELEASE = VARIANT=release DEBUG= PROFILE= SANITIZE= GPROF= EXACT= TAG=
release:
	+@$(BUILD) $(RELEASE)

deps: ## install what the other goals need, with apt or dnf: make deps test
	@CC="$(CC)" .make/deps.sh $(filter-out deps,$(MAKECMDGOALS:test-walk=workbench)) $(filter mpi,$(VARIANT))

run: ## build, and draw images/mandelbrot.png; ARGS=... adds options
	+@$(BUILD) VARIANT=release run

single_thread: ## builds/mandelbrot_single_thread: no OpenMP; the scalar kernel by default
	+@$(BUILD) VARIANT=$@

parallel: ## builds/mandelbrot_parallel: the same with OpenMP
	+@$(BUILD) VARIANT=$@

mpi: ## builds/mandelbrot_mpi, with the system's mpicc or MPICC=...
	+@$(BUILD) VARIANT=$@

static: ## builds/mandelbrot_static: one stripped file that needs no other
	+@$(BUILD) VARIANT=$@

lab: lab-objects ## build and run your loop in src/lab/lab.c, check it, and race it; takes ARGS
	+@$(LAB) run

# The lab links the objects of ./mandelbrot. CFLAGS on the command line are for the lab's loop alone.
lab-objects:
	+@$(BUILD) $(RELEASE) $(if $(filter command,$(origin CFLAGS)),CFLAGS=-g) objects

test: ## run the tests; ONLY=REGEX picks some by name, EXCEPT=REGEX leaves some out, TEST_SEED=N varies them
	+@$(if $(filter-out 0,$(PROFILE) $(SANITIZE) $(GPROF))$(TAG),:,$(BUILD) VARIANT=single_thread DEBUG=1)
	+@$(BUILD) VARIANT=release check

test-mpi: release mpi ## compare 1, 2 and 5 ranks with ./mandelbrot; takes MPIEXEC=...
	@SCRIPTS=tests/mpi tests/run.sh mandelbrot

test-threads: ## look for data races with ThreadSanitizer
	+@$(BUILD) VARIANT=parallel SANITIZE=thread
	@SCRIPTS=tests/threads tests/run.sh builds/mandelbrot_parallel_sanitize_thread

test-static: release static ## run the static program in an empty root
	@SCRIPTS=tests/static tests/run.sh builds/mandelbrot_static

test-walk: ## run the commands of the profiling pages in a scratch clone, and check their output; takes PAGES
	@tests/walk/walk.sh $(or $(PAGES),docs/profiling.md docs/lab.md tests/walk/mistakes.md docs/parallel.md)

test-arm: ## cross-build, and run the tests under qemu with NEON and three widths of SVE
	+@MAKE="$(MAKE) $(JOBS)" .make/test-arm.sh

lint: ## clang-format, clang-tidy, shellcheck, and both compilers with warnings as errors
	+@MAKE="$(MAKE) $(JOBS)" .make/lint.sh

fuzz: release ## run libFuzzer on every parser and the setters, for FUZZ_SECONDS each
	+@MAKE="$(MAKE) $(JOBS)" .make/fuzz.sh

bench: release ## time the standard views, beside other renderers where they are installed
	@tests/bench/bench.sh
	@$(if $(SETS),:,tests/bench/ceilings.sh ./mandelbrot)
	@$(if $(SETS),:,CC="$(CC)" tests/bench/explore.sh)

gallery: release ## render the commands of docs/gallery.md into images/gallery/
	grep '^    ./mandelbrot ' docs/gallery.md | sh -ev

workbench: ## the debug build; `make deps workbench` also installs the tools of the profiling pages
	+@$(BUILD) VARIANT=single_thread DEBUG=1

PROFILES_LAB = $(filter lab,$(or $(VARIANT),$(MAKECMDGOALS)))
flamegraph: $(if $(PROFILES_LAB),lab-objects) ## profile the debug build into builds/flamegraph.svg; takes ARGS, PROFILE=1 and VARIANT
	+@$(if $(PROFILES_LAB),$(LAB),$(BUILD) VARIANT=$(or $(VARIANT),single_thread)) \
		$(if $(call on,PROFILE),,DEBUG=1) flamegraph

compare: ## time your edits against the last commit, or BEFORE=... against AFTER=...; takes ARGS
	+@MAKE="$(MAKE) $(JOBS)" .make/compare.sh

scaling: release ## plot speed-up against threads for each schedule, as builds/scaling.svg; takes ARGS
	@.make/scaling.sh $(ARGS)

roofline: release ## draw the benchmark under this machine's ceilings, as builds/roofline.svg; takes ARGS
	@.make/roofline.sh $(ARGS)

ROOT = $(DESTDIR)$(PREFIX)
MANUAL = README.md LICENSE docs/*.md docs/figures/* docs/exercises/* images/gallery/*
# What --generate makes, and where each goes under share/.
GENERATED = man:man/man1/mandelbrot.1 bash:bash-completion/completions/mandelbrot \
	zsh:zsh/site-functions/_mandelbrot fish:fish/vendor_completions.d/mandelbrot.fish

install: release ## install the program, manual, man page and completions; takes PREFIX and DESTDIR
	install -D -m 755 mandelbrot "$(ROOT)/bin/mandelbrot"
	@set -e; for file in $(MANUAL); do install -D -m 644 $$file "$(ROOT)/share/doc/mandelbrot/$$file"; done
	@set -e; for pair in $(GENERATED); do \
		./mandelbrot --generate "$${pair%%:*}" > builds/generated; \
		install -v -D -m 644 builds/generated "$(ROOT)/share/$${pair#*:}"; \
	done

uninstall: ## remove what `install` put there
	rm -f "$(ROOT)/bin/mandelbrot"
	rm -rf "$(ROOT)/share/doc/mandelbrot"
	@for pair in $(GENERATED); do rm -fv "$(ROOT)/share/$${pair#*:}"; done

dist: ## pack the source as builds/mandelbrot-VERSION.tar.gz
	tar -czf builds/mandelbrot-$(VERSION).tar.gz --owner=0 --group=0 --sort=name \
		--transform 's,^,mandelbrot-$(VERSION)/,' Makefile README.md LICENSE src include tests docs \
		images/gallery builds/.gitignore .make .ci .clang-format .clang-tidy .gitignore

# A crash may leave a core, and on NFS the program's unfinished .mandelbrot-* file.
clean: ## remove everything that was built, and what profilers and crashes have left
	rm -rf mandelbrot builds/* .mandelbrot-* builds/.mandelbrot-* images/.mandelbrot-*
	rm -f core core.[0-9]* vgcore.* gmon.out perf.data perf.data.old callgrind.out.* massif.out.*

help: ## show this list
	@sed -n 's/^\([a-z_-]*\):.*## \(.*\)/\1:\2/p' Makefile | awk -F: '{ name = $$1; \
		sub(/^[^:]*:/, ""); printf "  make %-14s %s\n", name, $$0 }'
	@echo
	@echo "  DEBUG=1, PROFILE=1, GPROF=1              build a variant, with that suffix, in builds/"
	@echo "  SANITIZE=1, SANITIZE=thread              the same with ASan and UBSan, or ThreadSanitizer"
	@echo "  MINIMAL=1                                leave out all optional libraries; these leave out one each:"
	@printf '  '; printf '  %s=0' $$(make -s -f .make/libraries.mk print-LIBRARIES); echo
	@echo "  EXACT=0                                  let CFLAGS such as -ffast-math change the picture"
	@echo "  CC, CPPFLAGS, CFLAGS, LDFLAGS, LDLIBS    as usual"
