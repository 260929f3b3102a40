/* Everything lives in main RAM. The build defines ram_base and ram_bytes. */
OUTPUT_ARCH(riscv)
ENTRY(_start)
EXTERN(platform_measure)
/* A benchmark sets this to measure how much the placement of the code matters. */
PROVIDE(code_gap = 0);

PHDRS {
    code PT_LOAD FLAGS(5);
    data PT_LOAD FLAGS(6);
}

SECTIONS {
    . = ram_base;
    .text : {
        KEEP(*(.text.start))
        /* The same addresses in every build, so that all couplings meet the same cache misses. */
        . = ALIGN(256);
        . += code_gap;
        *libpico.a:mem*(.text .text.*)
        *libkernels.a:*(.text .text.*)
        . += code_gap;
        *(.text .text.*)
        . = ALIGN(4);
        code_end = .;
    } :code
    .rodata : {
        *(.rodata .rodata.* .srodata .srodata.*)
        /* Constructors and destructors, which picolibc runs. */
        . = ALIGN(4);
        __preinit_array_start = .;
        KEEP(*(.preinit_array))
        __preinit_array_end = .;
        __init_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
        KEEP(*(.init_array))
        __init_array_end = .;
        __fini_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*)))
        KEEP(*(.fini_array))
        __fini_array_end = .;
        /* The one word that start-up writes and never restores. */
        has_started = .;
        LONG(0)
        data_image = .;
    } :code

    .data data_image + SIZEOF(.data) : AT(data_image) {
        data_start = .;
        *(.data .data.*)
        __global_pointer$ = . + 0x800;
        *(.sdata .sdata.*)
        . = ALIGN(4);
        data_end = .;
    } :data
    .bss (NOLOAD) : {
        bss_start = .;
        *(.sbss .sbss.* .bss .bss.* COMMON)
        . = ALIGN(4);
        bss_end = .;
    } :NONE

    /* Filled in by the simulator before reset, and read back afterwards. */
    .mailbox (NOLOAD) : ALIGN(4096) { KEEP(*(.mailbox)) } :NONE

    stack_limit = ALIGN(4);
    stack_top = ram_base + ram_bytes;
    /DISCARD/ : { *(.eh_frame .comment) }
}
