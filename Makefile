# `make help` lists the targets.

MCU ?= atmega1281
SET ?= ees443ep1

MAKEFLAGS += --no-builtin-rules
MAKEFILES_USED := Makefile $(wildcard mk/*.mk)
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wvla -Werror
C_SOURCES := $(wildcard src/c/*/*.c)
ASM_SOURCES := $(wildcard src/asm/*.S)
VENV := build/venv
PYTHON := PYTHONPATH=sim:gateway $(VENV)/bin/python

.DEFAULT_GOAL := lib
.DELETE_ON_ERROR:
.SECONDARY:

# Whatever is named beside `setup` has to wait for it.
ifneq ($(filter setup,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

include mk/avr.mk mk/host.mk mk/checks.mk
-include $(shell find build -name '*.[cS].d' -not -path 'build/venv/*' 2>/dev/null)

help: ## List the targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILES_USED) | sed -E 's/:.*## /\t/' | sort | expand -t 16

setup: ## Install what is missing (Debian and Ubuntu)
	@tools/setup.sh

$(VENV):
	@test -d $@ || { echo 'Run `make setup` first.' >&2; exit 1; }

lib: build/$(MCU)/libntru8.a ## Build build/<MCU>/libntru8.a; MCU=atmega1281 by default

clean: ## Remove what was built, but not the Python packages
	rm -rf $(filter-out $(VENV),$(wildcard build/*))

.PHONY: help setup lib clean
