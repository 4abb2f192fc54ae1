/* What the far instructions call. Segment 0 is the ordinary memory; segments 1 to 3 have 256 bytes each, at both ends
   of their address range, so that a program can step from one into the next. */
typedef unsigned char byte;

byte far_segments[3][256];

static byte *locate(unsigned low, unsigned high, unsigned index) {
  high += low + index < low;
  low += index;
  return high == 0 ? (byte *)low : &far_segments[high - 1][low % 256];
}

static unsigned load(unsigned low, unsigned high, unsigned size) {
  unsigned value = 0;
  while (size--) value = value << 8 | *locate(low, high, size);
  return value;
}

static void store(unsigned value, unsigned low, unsigned high, unsigned size) {
  for (unsigned i = 0; i < size; i++) *locate(low, high, i) = value >> 8 * i;
}

unsigned __far_load8(unsigned low, unsigned high) { return load(low, high, 1); }
unsigned __far_load16(unsigned low, unsigned high) { return load(low, high, 2); }
unsigned __far_load(unsigned low, unsigned high) { return load(low, high, 4); }
void __far_store8(unsigned value, unsigned low, unsigned high) { store(value, low, high, 1); }
void __far_store16(unsigned value, unsigned low, unsigned high) { store(value, low, high, 2); }
void __far_store(unsigned value, unsigned low, unsigned high) { store(value, low, high, 4); }
