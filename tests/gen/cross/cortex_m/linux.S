/* Starts main as a program of qemu-arm, which runs a microcontroller's code as if on Linux. */
    .syntax unified
    .thumb
    .text
    .global _start
    .thumb_func
_start:
    bl main
    movs r7, #1 /* exit */
    svc 0
