; Each function stops in the driver, which moves the heap, and then reads through its pointers.
declare i64 @poll(i64)
declare i32 @__gxx_personality_v0(...)
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare i64 @llvm.experimental.deoptimize.i64(...)

; A derived pointer, a vector of pointers, null, a stack object, and a relocation that is used after the next statepoint.
define i64 @moves(ptr addrspace(1) %object, ptr %callee) gc "statepoint-example" {
  %root = alloca ptr addrspace(1)
  store ptr addrspace(1) %object, ptr %root
  %field = getelementptr i64, ptr addrspace(1) %object, i64 1
  %pair = getelementptr i64, ptr addrspace(1) %object, <2 x i64> <i64 2, i64 3>
  %bases = getelementptr i64, ptr addrspace(1) %object, <2 x i64> zeroinitializer
  %first = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 1, i32 0, ptr elementtype(i64 (i64)) %callee, i32 1, i32 0, i64 5, i32 0, i32 0) [ "deopt"(i32 -7, i64 1234567890123), "gc-live"(ptr addrspace(1) %object, ptr addrspace(1) %field, <2 x ptr addrspace(1)> %bases, <2 x ptr addrspace(1)> %pair, ptr addrspace(1) null, ptr %root) ]
  %six = call i64 @llvm.experimental.gc.result.i64(token %first)
  %object1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %first, i32 0, i32 0)
  %pair1 = call <2 x ptr addrspace(1)> @llvm.experimental.gc.relocate.v2p1(token %first, i32 2, i32 3)
  %null = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %first, i32 4, i32 4)
  %fourth = extractelement <2 x ptr addrspace(1)> %pair1, i32 1
  %d = load i64, ptr addrspace(1) %fourth
  %rooted = load ptr addrspace(1), ptr %root
  %a = atomicrmw add ptr addrspace(1) %rooted, i64 0 seq_cst
  %isnull = icmp eq ptr addrspace(1) %null, null
  br i1 %isnull, label %again, label %wrong
again:
  %field1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %first, i32 0, i32 1)
  %second = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 2, i32 0, ptr elementtype(i64 (i64)) @poll, i32 1, i32 2, i64 %six, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %field1, ptr addrspace(1) %object1), "deopt"(i64 %six, ptr addrspace(1) %object1) ]
  %field2 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %second, i32 1, i32 0)
  call void @llvm.memcpy.p0.p1.i64(ptr %root, ptr addrspace(1) %field2, i64 8, i1 false)
  %b = load i64, ptr %root
  %ab = add i64 %a, %b
  %abd = add i64 %ab, %d
  %sum = add i64 %abd, %six
  ret i64 %sum
wrong:
  ret i64 0
}

define i64 @unwinds(ptr addrspace(1) %object, ptr %callee) gc "statepoint-example" personality ptr @__gxx_personality_v0 {
  %token = invoke token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 3, i32 0, ptr elementtype(i64 (i64)) %callee, i32 1, i32 0, i64 8, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %object) ] to label %returned unwind label %caught
returned:
  %nine = call i64 @llvm.experimental.gc.result.i64(token %token)
  %normal = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %token, i32 0, i32 0)
  %a = load i64, ptr addrspace(1) %normal
  %sum = add i64 %a, %nine
  ret i64 %sum
caught:
  %pad = landingpad token catch ptr null
  %exceptional = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %pad, i32 0, i32 0)
  %plain = addrspacecast ptr addrspace(1) %exceptional to ptr
  %b = load i64, ptr %plain
  ret i64 %b
}

; A plain call with deopt values of the kinds that fit no register, before a result that comes back through memory.
define i64 @bundled(i64 %x) {
  %wide = zext i64 %x to i128
  %high = shl i128 %wide, 64
  %real = sitofp i64 %x to double
  %both = insertvalue { i64, double } { i64 3, double 0.0 }, double %real, 1
  %r = call i64 @poll(i64 %x) "statepoint-id"="4" [ "deopt"(i128 %high, { i64, double } %both, i1 true) ]
  %all = call { i64, i64, i64, i64, i64, i64, i64, i64, i64 } @nine(i64 %r) [ "deopt"(i64 %r) ]
  %last = extractvalue { i64, i64, i64, i64, i64, i64, i64, i64, i64 } %all, 8
  ret i64 %last
}

define internal { i64, i64, i64, i64, i64, i64, i64, i64, i64 } @nine(i64 %x) {
  %all = insertvalue { i64, i64, i64, i64, i64, i64, i64, i64, i64 } zeroinitializer, i64 %x, 8
  ret { i64, i64, i64, i64, i64, i64, i64, i64, i64 } %all
}

define i64 @guarded(i64 %x) {
  %small = icmp ult i64 %x, 10
  br i1 %small, label %fast, label %slow
fast:
  ret i64 %x
slow:
  %r = call i64 (...) @llvm.experimental.deoptimize.i64(i64 99) [ "deopt"(i64 %x) ]
  ret i64 %r
}

; No call is made, and one record follows the no-operations.
define void @patchable(i64 %x) gc "statepoint-example" {
  %token = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 6, i32 16, ptr elementtype(void ()) null, i32 0, i32 0, i32 0, i32 0) [ "deopt"(i64 %x) ]
  ret void
}
