/* All in main RAM, the stack too: LiteX's SRAM of 8 KiB is too small for it. */
INCLUDE generated/output_format.ld
INCLUDE generated/regions.ld
ENTRY(_start)

SECTIONS {
    .text : {
        KEEP(*crt0.o(.text))
        *(.text .text.*)
        *(.rodata .rodata.* .srodata .srodata.*)
        /* Constructors and destructors, which LiteX's start-up code runs. */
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
    } > main_ram

    .data : ALIGN(8) {
        _fdata = .;
        *(.data .data.* .sdata .sdata.* .got .got.*)
        . = ALIGN(8);
        _edata = .;
    } > main_ram

    .bss : ALIGN(8) {
        _fbss = .;
        *(.sbss .sbss.* .bss .bss.* COMMON)
        . = ALIGN(8);
        _ebss = .;
    } > main_ram

    /DISCARD/ : { *(.eh_frame) }
}

_fdata_rom = _fdata;
_fstack = ORIGIN(main_ram) + LENGTH(main_ram);
ASSERT(_fstack - _ebss >= ${stack_kib}K,
       "main RAM must leave $stack_kib KiB for the stack, beyond the code and data")
