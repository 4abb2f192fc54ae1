; Registers functions under the handle of one module, so that closing the module runs or removes them.

@__dso_handle = external global i8

declare i32 @__cxa_atexit(ptr, ptr, ptr)
declare i32 @__cxa_at_quick_exit(ptr, ptr)
declare i32 @__register_atfork(ptr, ptr, ptr, ptr)

define i32 @atexit(ptr %function) nounwind {
  %status = tail call i32 @__cxa_atexit(ptr %function, ptr null, ptr @__dso_handle)
  ret i32 %status
}

define i32 @at_quick_exit(ptr %function) nounwind {
  %status = tail call i32 @__cxa_at_quick_exit(ptr %function, ptr @__dso_handle)
  ret i32 %status
}

define i32 @pthread_atfork(ptr %prepare, ptr %parent, ptr %child) nounwind {
  %status = tail call i32 @__register_atfork(ptr %prepare, ptr %parent, ptr %child, ptr @__dso_handle)
  ret i32 %status
}
