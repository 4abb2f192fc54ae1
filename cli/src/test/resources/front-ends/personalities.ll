; C's cleanup and C++'s catch in one module, as link-time optimization leaves them.
@_ZTIi = external constant ptr
@cleaned = constant [8 x i8] c"cleaned\00"
@caught = constant [7 x i8] c"caught\00"

define void @thrower() personality ptr @__gcc_personality_v0 {
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  invoke void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null) to label %never unwind label %pad
never:
  unreachable
pad:
  %landed = landingpad { ptr, i32 } cleanup
  call i32 @puts(ptr @cleaned)
  resume { ptr, i32 } %landed
}

define i32 @main() personality ptr @__gxx_personality_v0 {
  invoke void @thrower() to label %returned unwind label %pad
returned:
  ret i32 1
pad:
  %landed = landingpad { ptr, i32 } catch ptr @_ZTIi
  call i32 @puts(ptr @caught)
  ret i32 0
}

declare i32 @__gcc_personality_v0(...)
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare i32 @puts(ptr)
