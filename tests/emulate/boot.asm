; Enters 64-bit mode, loads the memory image that `emulate` made, runs it and answers its few system calls.
; Output leaves through port 0xe9 as frames: a channel byte, a 32-bit length, the data.
; `emulate` defines ENTRY, STACK, SECTORS, HEAP, HEAP_END, MAP_END, INPUT and INPUT_END.

        org 0x7c00
        bits 16
        cli
        xor ax, ax
        mov ds, ax
        mov es, ax
        mov ss, ax
        mov sp, 0x7c00
        mov ax, 0x0204                  ; read the 4 sectors after this one
        mov bx, 0x7e00
        mov cx, 2
        xor dh, dh
        int 0x13
        cli
        mov al, 2                       ; address line 20
        out 0x92, al
        mov di, 0x1000                  ; identity-map 1 GiB with 2 MiB pages
        mov cx, 0x3000
        xor al, al
        rep stosb
        mov word [0x1000], 0x2003
        mov word [0x2000], 0x3003
        mov di, 0x3000
        mov eax, 0x83
.page:  mov [di], eax
        add eax, 0x200000
        add di, 8
        cmp di, 0x4000
        jb .page
        mov eax, 0x1000
        mov cr3, eax
        mov eax, 0x40620                ; PAE, SSE, XSAVE
        mov cr4, eax
        mov ecx, 0xc0000080
        mov eax, 0x101                  ; long mode, syscall
        xor edx, edx
        wrmsr
        lgdt [gdt]
        mov eax, 0x80000033
        mov cr0, eax
        jmp 8:start
gdt:    dw 23
        dd gdt
        dw 0
        dq 0x00209a0000000000, 0x0000920000000000
        times 510 - ($ - $$) db 0
        dw 0xaa55

        bits 64
start:  mov eax, 0xd                    ; enable the vector state that this CPU has
        xor ecx, ecx
        cpuid
        and eax, 0xe7
        xor ecx, ecx
        xor edx, edx
        xsetbv
        fninit                          ; a reset leaves the x87 stack full, and its exceptions unmasked
        mov ecx, 0xc0000081
        xor eax, eax
        mov edx, 8
        wrmsr
        inc ecx
        mov eax, system_call
        xor edx, edx
        wrmsr
        mov edi, STACK                  ; the image starts with the first stack frame
        xor ebx, ebx
.sector:
        mov edx, 0x1f2                  ; ATA registers: count 1, sector ebx, read
        mov al, 1
        out dx, al
        lea eax, [rbx + 0xe0000000 - (1 << 32)]
%rep 4
        inc edx
        out dx, al
        shr eax, 8
%endrep
        inc edx
        mov al, 0x20
        out dx, al
.busy:  in al, dx
        and al, 0x88
        cmp al, 8
        jne .busy
        mov edx, 0x1f0
        mov ecx, 128
        rep insd
        inc ebx
        cmp ebx, SECTORS
        jb .sector
        mov esi, marker
        mov ecx, 8
        mov edx, 0xe9
        rep outsb
        mov rsp, STACK
        xor edx, edx
        mov eax, ENTRY
        jmp rax

%macro on 2
        cmp eax, %1
        je %2
%endmacro

system_call:
        mov [user_stack], rsp
        mov esp, 0x7c00
        push rcx
        push r11
        push rdi
        push rsi
        push rdx
        call dispatch
        pop rdx
        pop rsi
        pop rdi
        popfq
        pop rcx
        mov rsp, [user_stack]
        jmp rcx

dispatch:
        on 0, read
        on 1, write
        on 9, mmap
        on 10, mprotect
        on 11, succeed                  ; munmap
        on 12, brk
        on 158, set_fs
        on 231, exit
        on 318, getrandom
        mov rax, -38                    ; ENOSYS
        ret

read:   mov eax, INPUT_END
        sub rax, [input]
        cmp rax, rdx
        cmova rax, rdx
        mov rdi, rsi
        mov rsi, [input]
        mov rcx, rax
        rep movsb
        mov [input], rsi
        ret

write:  mov rcx, rdx
        mov edx, 0xe9
        mov eax, edi
        out dx, al
        mov eax, ecx
%rep 4
        out dx, al
        ror eax, 8
%endrep
        rep outsb
        ret

mmap:   mov rax, [mapped]
        lea rsi, [rax + rsi + 4095]
        and rsi, -4096
        cmp rsi, MAP_END
        ja .full
        mov [mapped], rsi
        ret
.full:  mov rax, -12                    ; ENOMEM
        ret

mprotect:                               ; it can only unmap, and only one whole 2 MiB page
        test edx, edx
        jnz succeed
        cmp rsi, 0x200000
        jne succeed
        test edi, 0x1fffff
        jnz succeed
        mov eax, edi
        shr eax, 21
        and byte [0x3000 + rax * 8], ~1
        invlpg [rdi]
        jmp succeed

brk:    cmp rdi, [break]                ; it only grows, so new memory is always zero
        jb .done
        cmp rdi, HEAP_END
        ja .done
        mov [break], rdi
.done:  mov rax, [break]
        ret

set_fs: cmp edi, 0x1002
        mov rax, -22                    ; EINVAL
        jne succeed.done
        mov ecx, 0xc0000100
        mov eax, esi
        xor edx, edx
        wrmsr
succeed:
        xor eax, eax
.done:  ret

getrandom:                              ; repeatable on purpose: for tests only
        mov rax, rsi
.byte:  sub rsi, 1
        jb succeed.done
        imul ecx, [noise], 1664525
        add ecx, 1013904223
        mov [noise], ecx
        shr ecx, 24
        mov [rdi + rsi], cl
        jmp .byte

exit:   push rdi                        ; channel 0 carries the exit status
        mov rsi, rsp
        xor edi, edi
        mov edx, 1
        call write
        ud2                             ; no handler, so the emulator stops

marker:     db "<frames>"
user_stack: dq 0
input:      dq INPUT
break:      dq HEAP
mapped:     dq HEAP_END
noise:      dd 1
        times 1474560 - ($ - $$) db 0   ; a floppy's size
