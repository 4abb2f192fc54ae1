// Inline assembly as rustc writes it: in Intel's syntax, with an aligned stack, and with all of C's clobbers.
use std::arch::asm;

extern "C" fn triple(x: u64) -> u64 {
    println!("called with {}", x as f64);
    3 * x
}

fn main() {
    let mut sum = std::hint::black_box(5u64);
    let tripled: u64;
    let cell = [7u32, 9];
    unsafe {
        asm!("add {0}, {1}", "add {0:e}, dword ptr [{2} + 4]", inout(reg) sum, const 100, in(reg) &cell);
        asm!("call {}", sym triple, in("rdi") sum, lateout("rax") tripled, clobber_abi("C"));
    }
    println!("{sum} {tripled} {}", std::arch::x86_64::__cpuid(0).eax > 0);
}
