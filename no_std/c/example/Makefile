# `make run` builds the library and the module, links the example with them, and starts that under QEMU.

TARGET = thumbv7em-none-eabihf
SPIRLOOM ?= spirloom
CARGO_TARGET_DIR ?= ../target
OUT = $(CARGO_TARGET_DIR)/$(TARGET)/release
CFLAGS = -mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16 -Os -std=c11 -ffreestanding -Wall -Wextra -Werror

.PHONY: run image library
run: image
	qemu-system-arm -M mps2-an386 -display none -monitor none -serial none -nic none -semihosting -kernel $(OUT)/example

image: library
	$(SPIRLOOM) compile kernels.cl --address-bits 32 --no-doubles -o $(OUT)/kernels.spv
	arm-none-eabi-gcc $(CFLAGS) -I../include -Wa,-I$(OUT) main.c board.c -nostdlib -Tboard.ld -Wl,--gc-sections,-z,noexecstack \
		-L$(OUT) -lspirloom -o $(OUT)/example

library:
	cargo build --release --target $(TARGET) --features printf
