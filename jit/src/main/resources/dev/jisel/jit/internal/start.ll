; Undoes what the JVM has done to the process, and runs a program. The JVM needs its signal handlers, so no Java may
; run between the two. The constructors end with null.

@environ = external global ptr
@program_invocation_name = external global ptr
@program_invocation_short_name = external global ptr
@no_signals = private constant [16 x i64] zeroinitializer
@plain_locale = private constant [2 x i8] c"C\00"

declare ptr @signal(i32, ptr)
declare i32 @sigprocmask(i32, ptr, ptr)
declare ptr @setlocale(i32, ptr)
declare ptr @basename(ptr)
declare ptr @__errno_location()
declare void @exit(i32)

define void @start(ptr %constructors, ptr %main, i32 %status_mask, i32 %argc, ptr %argv) {
entry:
  br label %reset

; Each signal gets SIG_DFL, but one that was SIG_IGN stays so.
reset:
  %number = phi i32 [ 1, %entry ], [ %next_number, %reset ]
  %old = call ptr @signal(i32 %number, ptr null)
  %ignored = icmp eq ptr %old, inttoptr (i64 1 to ptr)
  %action = select i1 %ignored, ptr %old, ptr null
  call ptr @signal(i32 %number, ptr %action)
  %next_number = add i32 %number, 1
  %more = icmp ult i32 %next_number, 32
  br i1 %more, label %reset, label %prepare

; 2 is SIG_SETMASK, and 6 is LC_ALL.
prepare:
  call i32 @sigprocmask(i32 2, ptr @no_signals, ptr null)
  call ptr @setlocale(i32 6, ptr @plain_locale)
  %name = load ptr, ptr %argv
  %short_name = call ptr @basename(ptr %name)
  store ptr %name, ptr @program_invocation_name
  store ptr %short_name, ptr @program_invocation_short_name
  %errno = call ptr @__errno_location()
  store i32 0, ptr %errno
  br label %pick

pick:
  %at = phi ptr [ %constructors, %prepare ], [ %next, %construct ]
  %constructor = load ptr, ptr %at
  %environment = load ptr, ptr @environ
  %done = icmp eq ptr %constructor, null
  br i1 %done, label %run, label %construct

construct:
  call void %constructor(i32 %argc, ptr %argv, ptr %environment)
  %next = getelementptr ptr, ptr %at, i64 1
  br label %pick

run:
  %result = call i32 %main(i32 %argc, ptr %argv, ptr %environment)
  %status = and i32 %result, %status_mask
  call void @exit(i32 %status)
  unreachable
}
