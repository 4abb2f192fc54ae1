// A hash map, 128-bit arithmetic, formatting, threads, and a panic that is caught.
use std::collections::HashMap;
use std::panic;

struct Noisy(&'static str);

impl Drop for Noisy {
    fn drop(&mut self) {
        println!("dropped {}", self.0);
    }
}

fn factorial(n: u32) -> Option<u128> {
    (1..=u128::from(n)).try_fold(1u128, |product, factor| product.checked_mul(factor))
}

fn main() {
    let mut counts: HashMap<String, u128> = HashMap::new();
    for n in 0..500 {
        *counts.entry(format!("key{:02}", n * n % 37)).or_default() += factorial(n % 30).unwrap();
    }
    counts.remove("key00");
    let mut sorted: Vec<_> = counts.into_iter().collect();
    sorted.sort();
    for (key, sum) in &sorted {
        println!("{key:>8} {sum:#x} {} {:.3e}", sum % 1_000_000_007, *sum as f64);
    }
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(|| {
        let _kept = Noisy("while unwinding");
        factorial(std::hint::black_box(40)).expect("too large")
    });
    println!("{:?}", outcome.map_err(|error| error.downcast_ref::<String>().cloned()));
    let large = std::thread::spawn(|| std::hint::black_box([3u8; 100_000]).iter().map(|&b| u64::from(b)).sum::<u64>());
    println!("{}", large.join().unwrap());
}
