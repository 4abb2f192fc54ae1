; Initialisers, linkage, sections, constructors and names. other.ll is linked in too.
$shared = comdat any
$shared_data = comdat any

%mixed = type { i8, i32, <{ i8, i64 }>, [2 x i16], double }

@mixed = global %mixed { i8 -1, i32 7, <{ i8, i64 }> <{ i8 3, i64 81985529216486895 }>, [2 x i16] [i16 1, i16 -2], double 2.5 }
@text = constant [8 x i8] c"a\22\5C\0A\C3\A91\00"
@wide = global i128 -18446744073709551617
@odd = global i24 -2
@extended = global x86_fp80 0xK4000C000000000000000
@quad = global fp128 0xL00000000000000004000800000000000
@vector = global <4 x i32> <i32 1, i32 2, i32 3, i32 4>
@zeros = global [5000 x i8] zeroinitializer, align 4096
@hidden = internal global i32 11
@private = private constant i32 12
@pointers = constant [4 x ptr] [ptr @hidden, ptr @private, ptr getelementptr (i8, ptr @text, i64 3), ptr @from_c]
@maybe = global ptr @absent
@distance = constant i32 trunc (i64 sub (i64 ptrtoint (ptr @private to i64), i64 ptrtoint (ptr @distance to i64)) to i32)
@weak_data = weak global i32 1
@common = common global i64 0, align 8
@shared_data = linkonce_odr global i32 0, comdat
@in_section = global i32 21, section "marked"
@"with space" = global i32 31
@"caf\C3\A9" = global i32 32
@"1$st-name" = internal global i32 33
@rax = global i32 34
@0 = private global i32 35
@from_c = external global i32
@absent = extern_weak global i32
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @late, ptr null }, { i32, ptr, ptr } { i32 200, ptr @early, ptr null }]

@inner = alias i32, getelementptr (i8, ptr @mixed, i64 4)
@same_function = alias i32 (), ptr @odd_names

declare extern_weak void @absent_function()

define internal void @early() {
  store i32 5, ptr @from_c
  ret void
}

define internal void @late() {
  %old = load i32, ptr @from_c
  %new = mul i32 %old, 3
  store i32 %new, ptr @from_c
  ret void
}

define weak i32 @weak_function() {
  ret i32 1
}

define linkonce_odr i32 @shared() comdat {
  %old = load i32, ptr @shared_data
  %new = add i32 %old, 1
  store i32 %new, ptr @shared_data
  ret i32 %new
}

define i32 @call_weak() section ".text.elsewhere" align 64 {
  %a = call i32 @weak_function()
  %b = load i32, ptr @weak_data
  %sum = add i32 %a, %b
  ret i32 %sum
}

define internal i32 @"\E9\96\A2 ;#,"() {
  %a = load i32, ptr @"1$st-name"
  ret i32 %a
}

define i32 @odd_names() {
  %a = call i32 @"\E9\96\A2 ;#,"()
  %b = load i32, ptr @"with space"
  %c = load i32, ptr @rax
  %d = load i32, ptr @0
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %sum = add i32 %ab, %cd
  ret i32 %sum
}

define zeroext i1 @both_absent() {
  %data = icmp eq ptr @absent, null
  %code = icmp eq ptr @absent_function, null
  %both = and i1 %data, %code
  ret i1 %both
}
