; Finds a thread-local variable, given the description of its block and its offset. ThreadBlocks writes the description.

%Description = type { i64, i64, i64, ptr, i64, ptr }
%InLibrary = type { i64, ptr, ptr }

declare ptr @pthread_getspecific(i32)
declare i32 @pthread_setspecific(i32, ptr)
declare ptr @calloc(i64, i64)
declare ptr @dlsym(ptr, ptr)
declare void @abort()

define ptr @__tls_get_addr(ptr %request) nounwind {
entry:
  %pair = load { ptr, i64 }, ptr %request
  %description = extractvalue { ptr, i64 } %pair, 0
  %offset = extractvalue { ptr, i64 } %pair, 1
  %key = load i32, ptr %description
  %foreign = icmp eq i32 %key, -1
  br i1 %foreign, label %library, label %look

library:
  %symbol = load %InLibrary, ptr %description
  %handle = extractvalue %InLibrary %symbol, 1
  %name = extractvalue %InLibrary %symbol, 2
  %found = call ptr @dlsym(ptr %handle, ptr %name)
  ret ptr %found

look:
  %known = call ptr @pthread_getspecific(i32 %key)
  %first = icmp eq ptr %known, null
  br i1 %first, label %allocate, label %done

; The alignment is at least 8, so the block leaves room in front for the link of the list.
allocate:
  %fields = load %Description, ptr %description
  %size = extractvalue %Description %fields, 1
  %alignment = extractvalue %Description %fields, 2
  %padded = add i64 %size, %alignment
  %memory = call ptr @calloc(i64 %padded, i64 1)
  %failed = icmp eq ptr %memory, null
  br i1 %failed, label %fail, label %fill

fail:
  call void @abort()
  unreachable

fill:
  %list = getelementptr %Description, ptr %description, i64 0, i32 5
  %previous = atomicrmw xchg ptr %list, ptr %memory seq_cst
  store ptr %previous, ptr %memory
  %beyond = getelementptr i8, ptr %memory, i64 %alignment
  %mask = sub i64 0, %alignment
  %fresh = call ptr @llvm.ptrmask.p0.i64(ptr %beyond, i64 %mask)
  %contents = extractvalue %Description %fields, 3
  %contents_size = extractvalue %Description %fields, 4
  call void @llvm.memcpy.p0.p0.i64(ptr %fresh, ptr %contents, i64 %contents_size, i1 false)
  call i32 @pthread_setspecific(i32 %key, ptr %fresh)
  br label %done

done:
  %block = phi ptr [ %known, %look ], [ %fresh, %fill ]
  %address = getelementptr i8, ptr %block, i64 %offset
  ret ptr %address
}
