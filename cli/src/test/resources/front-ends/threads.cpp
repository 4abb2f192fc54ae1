// Threads, thread-local objects, atomics and exceptions, through the C++ library.
#include <atomic>
#include <cstdio>
#include <future>
#include <map>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

struct Tally {
  long calls = 0;
  ~Tally();
};
static std::atomic<long> total;
static std::atomic<unsigned char> low;
static thread_local Tally tally;
Tally::~Tally() { total += calls; }

struct Odd : std::runtime_error {
  int value;
  explicit Odd(int n) : std::runtime_error("odd " + std::to_string(n)), value(n) {}
};

[[gnu::noinline]] static int halve(int n) {
  std::string kept(40, 'x');
  tally.calls++;
  if (n % 7 == 0) throw n;
  if (n % 2) throw Odd(n);
  return n / 2 + int(kept.size());
}

int main() {
  std::mutex lock;
  std::map<int, long> sums;
  std::vector<std::thread> workers;
  for (int t = 0; t < 4; t++)
    workers.emplace_back([&, t] {
      long sum = 0;
      for (int i = t; i < 400; i += 4) {
        low.fetch_xor(i * 37);
        try {
          try {
            sum += halve(i);
          } catch (const Odd &odd) {
            sum += odd.value;
            if (i % 5 == 0) throw;
          }
        } catch (const std::exception &error) {
          sum += std::string(error.what()).size();
        } catch (...) {
          sum--;
        }
      }
      std::lock_guard<std::mutex> held(lock);
      sums[t] = sum;
    });
  for (auto &worker : workers) worker.join();
  for (auto [thread, sum] : sums) std::printf("%d: %ld\n", thread, sum);
  std::printf("%ld calls, %d\n", total.load(), low.load());
  try {
    std::async(std::launch::async, halve, 3).get();
  } catch (const Odd &odd) {
    std::puts(odd.what());
  }
}
