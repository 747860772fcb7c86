# Firmware in C for the micro:bit, with its kernels lowered at build time and no heap. Under QEMU:
#
#     cmake -B build --toolchain cortex-m0.cmake && cmake --build build --target run

cmake_minimum_required(VERSION 3.21)
project(example C)

find_program(SPIRLOOM spirloom REQUIRED)
add_custom_command(
    OUTPUT kernels.h libkernels.a
    COMMAND ${SPIRLOOM} lower ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cl
        --target ${RUST_TARGET} --no-doubles --local 32 --depfile kernels.d
    DEPENDS ${SPIRLOOM}
    DEPFILE kernels.d
    VERBATIM)

# Your firmware has its own board.
set(BOARD ${CMAKE_CURRENT_SOURCE_DIR}/../c/example)
add_executable(example main.c ${BOARD}/board.c kernels.h)
target_include_directories(example PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${BOARD})
target_compile_options(example PRIVATE -Os -std=c11 -ffreestanding -ffunction-sections -Wall -Wextra -Werror)
target_link_libraries(example PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/libkernels.a gcc)
target_link_options(example PRIVATE -nostdlib -L${BOARD} -T${CMAKE_CURRENT_SOURCE_DIR}/microbit.ld
    LINKER:--gc-sections,-z,noexecstack)

add_custom_target(run
    qemu-system-arm -M microbit -display none -monitor none -serial none -nic none -semihosting -kernel $<TARGET_FILE:example>
    VERBATIM)
