/* A mid-sized Cortex-M4F. QEMU's mps2-an386 has more of both, at the same addresses. */
MEMORY {
    FLASH : ORIGIN = 0x00000000, LENGTH = 1024K
    RAM : ORIGIN = 0x20000000, LENGTH = 128K
}
