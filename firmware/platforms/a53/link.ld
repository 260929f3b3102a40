/* Everything lives in DDR. The build defines ram_base, ram_bytes and stack_bytes. */
OUTPUT_ARCH(aarch64)
ENTRY(_start)
EXTERN(platform_measure)

PHDRS {
    code PT_LOAD FLAGS(5);
    data PT_LOAD FLAGS(6);
}

SECTIONS {
    . = ram_base;
    .text : {
        KEEP(*(.text.start))
        *(.text .text.*)
        . = ALIGN(4);
        code_end = .;
    } :code
    .rodata : {
        *(.rodata .rodata.*)
        /* Constructors and destructors, which picolibc runs. */
        . = ALIGN(8);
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
    } :code

    . = ALIGN(4096);
    data_start = .;
    .data : { *(.data .data.* .got .got.plt) } :data
    .bss (NOLOAD) : ALIGN(64) {
        bss_start = .;
        *(.bss .bss.* COMMON)
        . = ALIGN(64);
        bss_end = .;
    } :NONE

    /* Filled in by the simulator before reset, and read back afterwards. */
    .mailbox (NOLOAD) : ALIGN(4096) { KEEP(*(.mailbox)) } :NONE

    data_end = ALIGN(4096);
    stack_top = ram_base + ram_bytes;
    stack_limit = stack_top - stack_bytes;
    ASSERT(data_end + stack_bytes <= stack_limit, "the firmware does not fit its share of DDR")
    /DISCARD/ : { *(.eh_frame .comment .note .note.*) }
}
