/* A mid-sized Cortex-M4F. QEMU's mps2-an386 has more of both, at the same addresses. */
MEMORY {
    FLASH : ORIGIN = 0x00000000, LENGTH = 1024K
    RAM : ORIGIN = 0x20000000, LENGTH = 128K
}

ENTRY(reset)

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text .text.* .rodata .rodata.*) . = ALIGN(4); } > FLASH
    .data : { data_start = .; *(.data .data.*) . = ALIGN(4); data_end = .; } > RAM AT > FLASH
    .bss : { bss_start = .; *(.bss .bss.*) . = ALIGN(4); bss_end = .; } > RAM
    /DISCARD/ : { *(.ARM.exidx*) *(.ARM.extab*) }
}

data_image = LOADADDR(.data);
stack_top = ORIGIN(RAM) + LENGTH(RAM);
