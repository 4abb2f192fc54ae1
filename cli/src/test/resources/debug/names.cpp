namespace geometry {
enum class Unit : unsigned char { Metre, Inch = 200 };
struct Shape {
  virtual int area() const { return 0; }
  int corners = 4;
};
struct Named { const char *name = "box"; };
template <typename T, int Sides> struct Box : Shape, virtual Named {
  static constexpr int kinds = -2;
  static int made;
  T width;
  unsigned filled : 1;
  int tilt : 5;
  Unit unit = Unit::Inch;
  Box(T width) : width(width), filled(1), tilt(kinds - 1) { made++; }
  int area() const override { return width * width; }
  __attribute__((noinline)) T grow(const T &by) {
    static int calls = 40;
    calls++;
    return width += by; // stop
  }
};
template <typename T, int Sides> int Box<T, Sides>::made = 16;
}

using namespace geometry;
static thread_local long counter = 77;
int table[2][3] = {{1, 2, 3}, {4, 5, 6}};

__attribute__((always_inline)) static inline int rows(int count) {
  volatile int cells[count];
  cells[0] = counter++;
  Box<short, 4> box(3);
  short Box<short, 4>::*member = &Box<short, 4>::width;
  return box.grow(4) + cells[0] - box.*member;
}

int main(int count, char **) { return rows(count + 4) != 77; }
