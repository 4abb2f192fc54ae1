; Enough to load the tables of a target, or of its extensions.
target triple = "x86_64-unknown-linux-gnu"

define <4 x i32> @lanes(ptr %p, i32 %n, double %x) "target-cpu"="x86-64-v3" {
  %lanes = load <4 x i32>, ptr %p
  %small = fcmp olt double %x, 2.5
  %chosen = select i1 %small, i32 %n, i32 7
  %placed = insertelement <4 x i32> %lanes, i32 %chosen, i32 1
  %sums = add <4 x i32> %placed, %lanes
  %again = call <4 x i32> @lanes(ptr %p, i32 %n, double %x)
  ret <4 x i32> %sums
}
