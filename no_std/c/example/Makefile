# `make run` builds the library, links the example with it, and starts that under QEMU.

TARGET = thumbv7em-none-eabihf
CARGO_TARGET_DIR ?= ../target
OUT = $(CARGO_TARGET_DIR)/$(TARGET)/release
CFLAGS = -mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16 -Os -std=c11 -ffreestanding -Wall -Wextra -Werror

.PHONY: run image library
run: image
	qemu-system-arm -M mps2-an386 -display none -monitor none -serial none -nic none -semihosting -kernel $(OUT)/example

image: library
	arm-none-eabi-gcc $(CFLAGS) -I../include main.c board.c -nostdlib -Tboard.ld -Wl,--gc-sections,-z,noexecstack \
		-L$(OUT) -lspirloom -o $(OUT)/example

library:
	cargo build --release --target $(TARGET) --features printf
