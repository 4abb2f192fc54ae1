nop $ sleep $ wdr $ sec $ clt $ cli $ ser r16 $ sbr r16, 3 $ cbr r17, 1 $ lsl r2 $ tst r3 $ clr r1 ; a comment
ld r0, Y $ ld r0, Z+ $ st -X, r1 $ ldd r2, Y+1+2 $ lpm $ lpm r0, Z $ elpm r1, Z+ $ movw r30, r24 $ adiw r26, 63
ldi r16, lo8(0x1234) $ ldi r17, hi8(0x1234) $ subi r18, -1 $ ldi r19, 'a' $ sbis 0x1f, 7 $ bld r3, 2 $ muls r16, r31
ldi r16, lo8(far) $ ldi r17, hi8(far+2) $ ldi r18, hh8(far) $ subi r16, lo8(-(far)) $ ldi r30, pm_lo8(far) $ ldi r30, lo8(gs(far))
lds r0, far $ sts far+1, r0 $ call far $ jmp far $ lds r1, 0x100 $ jmp 0
