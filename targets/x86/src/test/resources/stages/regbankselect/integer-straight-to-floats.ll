; An integer that is only converted is loaded into an XMM register.
define double @f(ptr %p) {
  %x = load i32, ptr %p
  %r = sitofp i32 %x to double
  ret double %r
}

@number = internal global i32 -7

define i32 @main() {
  %r = call double @f(ptr @number)
  %wrong = fcmp une double %r, -7.0
  %status = zext i1 %wrong to i32
  ret i32 %status
}
