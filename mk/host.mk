# Host builds: the library from its C twins, the simulator runner, and the test servers.

HOST_CFLAGS = -std=c99 -g -fPIC $(WARNINGS) -Iinclude

host_flags_host := -O2
host_flags_host-plain := -O3
host_flags_host-valgrind := -O2 -DNTRU8_VALGRIND
host_flags_host-sanitized := -O2 -fsanitize=address,undefined -fno-sanitize-recover=all

define host_rules
build/$(1)/%.c.o: %.c $(MAKEFILES_USED)
	@mkdir -p $$(@D)
	$$(CC) $(host_flags_$(1)) $$(HOST_CFLAGS) -MMD -MP -c $$< -o $$@

build/$(1)/server: $(patsubst %,build/$(1)/%.o,$(C_SOURCES) sim/host/server.c)
	$$(CC) $(host_flags_$(1)) -rdynamic $$^ -ldl -o $$@
endef
$(foreach name,host host-plain host-valgrind host-sanitized,$(eval $(call host_rules,$(name))))

build/host/libntru8.a: $(patsubst %,build/host/%.o,$(C_SOURCES))
	@rm -f $@
	$(AR) rcs $@ $^

build/host/runner.so: $(wildcard sim/runner/*) $(MAKEFILES_USED)
	@mkdir -p $(@D)
	$(CC) -O2 -flto -g -fPIC -shared -fno-semantic-interposition $(filter-out -Wpedantic,$(WARNINGS)) \
	    $(filter %.c,$^) -lsimavr -o $@
