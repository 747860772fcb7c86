/* Lays the image out for board.c, in a board's FLASH and RAM. */
ENTRY(reset)

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text .text.* .rodata .rodata.*) . = ALIGN(4); } > FLASH
    .data : { data_start = .; *(.data .data.*) . = ALIGN(4); data_end = .; } > RAM AT > FLASH
    .bss : { bss_start = .; *(.bss .bss.*) . = ALIGN(4); bss_end = .; } > RAM
    /DISCARD/ : { *(.ARM.exidx*) *(.ARM.extab*) }
}

data_image = LOADADDR(.data);
stack_top = ORIGIN(RAM) + LENGTH(RAM);
