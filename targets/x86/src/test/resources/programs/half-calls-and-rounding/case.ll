; half travels in xmm registers and then on the stack. Each operation rounds to half, and neither fptrunc from
; double nor fma may round twice by way of float.

declare half @c_take(half, half, half, half, half, half, half, half, half, half)
declare half @llvm.fma.f16(half, half, half)

define half @ir_relay(half %a, half %b, half %c, half %d, half %e, half %f, half %g, half %h, half %i, half %j) {
  %r = call half @c_take(half %j, half %i, half %h, half %g, half %f, half %e, half %d, half %c, half %b, half 0xH4B00)
  %s = fadd half %r, %a
  ret half %s
}

define half @ir_add_twice(half %a, half %b) {
  %s = fadd half %a, %b
  %t = fadd half %s, %b
  ret half %t
}

define half @ir_narrow(double %d) {
  %r = fptrunc double %d to half
  ret half %r
}

define half @ir_fma(half %a, half %b, half %c) {
  %r = call half @llvm.fma.f16(half %a, half %b, half %c)
  ret half %r
}
