/* All in main RAM, the stack too: LiteX's SRAM of 8 KiB is too small for it. */
INCLUDE generated/output_format.ld
INCLUDE generated/regions.ld
ENTRY(_start)

SECTIONS {
    .text : {
        KEEP(*crt0.o(.text))
        *(.text .text.*)
        *(.rodata .rodata.* .srodata .srodata.*)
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
