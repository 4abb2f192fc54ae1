// Small C++ classes in tight loops: a matrix with an index operator, iterators, and records that are sorted.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

template <class T> class Matrix {
  int rows_, columns_;
  std::vector<T> cells_;

public:
  Matrix(int rows, int columns) : rows_(rows), columns_(columns), cells_(rows * columns) {}
  int rows() const { return rows_; }
  int columns() const { return columns_; }
  T &operator()(int row, int column) { return cells_[row * columns_ + column]; }
};

struct Strided {
  double *at;
  long step;
  double &operator*() const { return *at; }
  Strided &operator++() { return at += step, *this; }
  bool operator!=(const Strided &other) const { return at != other.at; }
};

struct Particle {
  double position, speed;
  int key;
};

[[gnu::noinline]] void multiply(Matrix<double> &left, Matrix<double> &right, Matrix<double> &product) {
  for (int i = 0; i < left.rows(); i++)
    for (int j = 0; j < right.columns(); j++) {
      double sum = 0;
      for (int k = 0; k < left.columns(); k++) sum += left(i, k) * right(k, j);
      product(i, j) = sum;
    }
}

[[gnu::noinline]] void advance(std::vector<Particle> &particles) {
  for (size_t i = 0; i < particles.size(); i++) {
    particles[i].position += particles[i].speed;
    particles[i].key = particles[i].key * 1664525u + 1013904223u;
  }
}

int main() {
  const int side = 100;
  Matrix<double> left(side, side), right(side, side), product(side + 1, side);
  for (int i = 0; i < side * side; i++) left(i / side, i % side) = right(i % side, i / side) = i % 7 - 3;
  double sum = 0;
  for (int round = 0; round < 150; round++) {
    multiply(left, right, product);
    sum += std::accumulate(Strided{&product(0, 3), side}, Strided{&product(side, 3), side}, 0.0);
  }
  std::vector<Particle> particles(2000);
  for (size_t i = 0; i < particles.size(); i++) particles[i] = {0, i / 16.0, int(i)};
  for (int round = 0; round < 30000; round++) {
    advance(particles);
    if (round % 50 == 0)
      std::sort(particles.begin(), particles.end(), [](auto &one, auto &other) { return one.key < other.key; });
  }
  std::printf("%.1f %.1f\n", sum, particles[7].position);
}
