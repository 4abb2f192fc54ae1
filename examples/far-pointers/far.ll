; Returns 0, or the number of the first check that fails.
target triple = "riscv32far"

@table = addrspace(1) global [3 x i32] [i32 5, i32 6, i32 7]
@last = global ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @table, i64 2)
@far_segments = external global [3 x [256 x i8]]

; Stores 1, 2, 3 and so on, and returns the end.
define ptr addrspace(1) @fill(ptr addrspace(1) %start, i32 %count) {
entry:
  br label %loop
loop:
  %at = phi ptr addrspace(1) [ %start, %entry ], [ %next, %loop ]
  %value = phi i32 [ 1, %entry ], [ %more, %loop ]
  store i32 %value, ptr addrspace(1) %at
  %next = getelementptr i32, ptr addrspace(1) %at, i32 1
  %more = add i32 %value, 1
  %done = icmp eq i32 %value, %count
  br i1 %done, label %end, label %loop
end:
  ret ptr addrspace(1) %next
}

define i32 @sum(ptr addrspace(1) %start, ptr addrspace(1) %stop) {
entry:
  br label %loop
loop:
  %at = phi ptr addrspace(1) [ %start, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %more, %loop ]
  %value = load i32, ptr addrspace(1) %at
  %more = add i32 %total, %value
  %next = getelementptr i8, ptr addrspace(1) %at, i64 4
  %again = icmp ult ptr addrspace(1) %next, %stop
  br i1 %again, label %loop, label %end
end:
  ret i32 %more
}

; The pointer is split between the last register and the stack.
define i32 @peek(i64, i64, i64, i32, ptr addrspace(1) %at) {
  %byte = load i8, ptr addrspace(1) %at
  %value = sext i8 %byte to i32
  ret i32 %value
}

define i32 @main() {
  ; Ten words, from the last four of segment 1 into segment 2.
  %start = inttoptr i64 u0x1FFFFFFF0 to ptr addrspace(1)
  %stop = call ptr addrspace(1) @fill(ptr addrspace(1) %start, i32 10)
  %number = ptrtoint ptr addrspace(1) %stop to i64
  %ok1 = icmp eq i64 %number, u0x200000018
  %total = call i32 @sum(ptr addrspace(1) %start, ptr addrspace(1) %stop)
  %ok2 = icmp eq i32 %total, 55
  %fifth = load i32, ptr getelementptr (i8, ptr @far_segments, i32 256), align 1
  %ok3 = icmp eq i32 %fifth, 5

  %end = load ptr addrspace(1), ptr @last
  %eleven = call i32 @sum(ptr addrspace(1) @table, ptr addrspace(1) %end)
  %ok4 = icmp eq i32 %eleven, 11

  ; A far pointer, a double and a halfword in far memory.
  store ptr addrspace(1) %stop, ptr addrspace(1) %start
  %back = load ptr addrspace(1), ptr addrspace(1) %start
  store double -2.5, ptr addrspace(1) %back
  %real = load volatile double, ptr addrspace(1) %stop
  %ok5 = fcmp oeq double %real, -2.5
  %local = alloca i16
  %cast = addrspacecast ptr %local to ptr addrspace(1)
  %chosen = select i1 %ok5, ptr addrspace(1) %cast, ptr addrspace(1) null
  store i16 -3, ptr addrspace(1) %chosen
  %half = load i16, ptr %local
  %ok6 = icmp eq i16 %half, -3
  %byte = call i32 @peek(i64 0, i64 0, i64 0, i32 0, ptr addrspace(1) %cast)
  %ok7 = icmp eq i32 %byte, -3

  %from7 = select i1 %ok7, i32 0, i32 7
  %from6 = select i1 %ok6, i32 %from7, i32 6
  %from5 = select i1 %ok5, i32 %from6, i32 5
  %from4 = select i1 %ok4, i32 %from5, i32 4
  %from3 = select i1 %ok3, i32 %from4, i32 3
  %from2 = select i1 %ok2, i32 %from3, i32 2
  %from1 = select i1 %ok1, i32 %from2, i32 1
  ret i32 %from1
}
