; A float that is only loaded, selected and stored never visits an XMM register.
define void @f(i1 %c, ptr %a, ptr %b, ptr %to) {
  %x = load float, ptr %a
  %y = load float, ptr %b
  %r = select i1 %c, float %x, float %y
  store float %r, ptr %to
  ret void
}

@one = internal global float 1.0
@two = internal global float 2.0

define i32 @main() {
  call void @f(i1 false, ptr @one, ptr @two, ptr @one)
  %r = load float, ptr @one
  %wrong = fcmp une float %r, 2.0
  %status = zext i1 %wrong to i32
  ret i32 %status
}
