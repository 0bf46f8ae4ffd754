/* Starts main, and ends the emulator with its status. QEMU loads the data and clears the rest. */
    .syntax unified
    .thumb
    .equ PAINT, 0xc3c3c3c3
    .equ SYSTICK, 0xe000e010

    .section .vectors
    .word stack_top, reset, fault, fault

    .text
    .global reset, print, measure
    .thumb_func
reset:
    bl main
    cbnz r0, fault
    ldr r1, =0x20026 /* semihosting: the application has finished */
    .thumb_func
fault:
    movs r0, #0x18
    bkpt 0xab

/* void print(const char *text) */
    .thumb_func
print:
    mov r1, r0
    movs r0, #4
    bkpt 0xab
    bx lr

/* int measure(int (*call)(void), uint32_t figures[3]): the call's status. The figures are its timer ticks, its bytes
 * of stack, and a hash of what it has left there. */
    .thumb_func
measure:
    push {r4-r12, lr}
    .irp saved, r6, r7, r8, r9, r10, r11
    mov \saved, #0 /* the call may push it */
    .endr
    mov r4, r1
    ldr r1, =stack_bottom
    ldr r2, =PAINT
1:  str r2, [r1], #4
    cmp r1, sp
    bne 1b
    ldr r5, =SYSTICK
    ldr r2, =0xffffff
    str r2, [r5, #4]
    str r2, [r5, #8]
    movs r2, #5
    str r2, [r5]
    movs r3, #0 /* a call may push it as padding */
    blx r0
    ldr r2, [r5, #8]
    negs r2, r2
    bic r2, r2, #0xff000000
    str r2, [r4]
    ldr r1, =stack_bottom - 4
    ldr r2, =PAINT
2:  ldr r3, [r1, #4]!
    cmp r2, r3
    beq 2b
    sub r2, sp, r1
    str r2, [r4, #4]
3:  ldr r3, [r1], #4
    add r2, r3, r2, ror #5
    cmp r1, sp
    blo 3b
    str r2, [r4, #8]
    pop {r4-r12, pc}
