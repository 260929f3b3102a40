# Builds libkemsoc.a. It needs no C library's headers.
CROSS_COMPILE ?= riscv64-unknown-elf-
ARCH_FLAGS ?= -march=rv32im -misa-spec=2.2 -mabi=ilp32
CFLAGS = -O2 -Wall -Wextra

OBJECTS := $(patsubst lib/%.c,objects/%.o,$(shell cat sources.txt))

libkemsoc.a: $(OBJECTS) sources.txt
	rm -f $@
	$(CROSS_COMPILE)ar rcsD $@ $(OBJECTS)

objects/%.o: lib/%.c
	@mkdir -p $(@D)
	$(CROSS_COMPILE)gcc $(ARCH_FLAGS) -std=gnu11 -ffreestanding -fbuiltin -ffunction-sections \
		-fdata-sections -fno-tree-loop-distribute-patterns $(CFLAGS) -MMD -MP \
		-Ilib -isystem freestanding -c $< -o $@

clean:
	rm -rf objects libkemsoc.a

.PHONY: clean
-include $(OBJECTS:.o=.d)
