/* Makes the calls of a check. Harness.java writes the script and the other check_ symbols, and reads the output:
   a line for each call, with "@address" for each object and " offset:bytes" where it differs from its filling. */
#include <stdint.h>
#if __STDC_HOSTED__
#include <stdio.h>
#define put putchar_unlocked
#else
int putchar(int c);
#define put putchar
#endif

enum { PERIOD = 264, MOST_OBJECTS = 48 };

extern const unsigned char check_script[], check_fillings[][PERIOD];
extern unsigned char check_arena[], *check_symbols[];
void check_locate(void);
void check_call(uint32_t function);

static const unsigned char *next = check_script;
static struct object { unsigned char *at, *saved; const unsigned char *filling; unsigned size, phase; } objects[MOST_OBJECTS];

/* Seven bits a byte, the lowest first. */
static uint32_t number(void) {
    unsigned char byte = *next++;
    return byte < 128 ? byte : byte - 128 + (number() << 7);
}

static void digits(uintptr_t value, int least) {
    if (value > 15 || least > 1)
        digits(value >> 4, least - 1);
    put("0123456789abcdef"[value & 15]);
}

static void copy(volatile unsigned char *to, const void *from, unsigned size) {
    for (unsigned i = 0; i < size; i++)
        to[i] = ((const unsigned char *)from)[i];
}

static void prepare(struct object *object) {
    uint32_t symbol = number();
    unsigned char *room = check_arena + number();
    object->size = number();
    object->filling = check_fillings[number()];
    object->phase = number();
    object->at = symbol ? check_symbols[symbol - 1] : room;
    object->saved = symbol && object != objects ? room : 0;
    if (object->saved)
        copy(room, object->at, object->size);
    else
        for (unsigned i = 0, phase = object->phase; i < object->size; i++, phase = phase + 1 == PERIOD ? 0 : phase + 1)
            object->at[i] = object->filling[phase];
}

static void report(struct object *object) {
    put('@');
    digits((uintptr_t)object->at, 1);
    for (unsigned i = 0, phase = object->phase, open = 0; i < object->size; i++, phase = phase + 1 == PERIOD ? 0 : phase + 1) {
        unsigned differs = object->at[i] != object->filling[phase];
        if (differs && !open) {
            put(' ');
            digits(i, 1);
            put(':');
        }
        if ((open = differs))
            digits(object->at[i], 2);
    }
    if (object->saved)
        copy(object->at, object->saved, object->size);
}

static void *resume[5];

/* A stub calls this in place of a function that does not return. */
void check_leave(void) { __builtin_longjmp(resume, 1); }

static __attribute__((noinline)) void call(uint32_t function) {
    if (!__builtin_setjmp(resume))
        check_call(function);
}

int main(int argc, char **argv) {
    check_locate();
    for (unsigned count; (count = number());) {
        for (unsigned i = 0; i < count; i++)
            prepare(&objects[i]);
        for (unsigned runs = number(); runs--;) {
            unsigned char *to = objects[0].at + number();
            unsigned size = number();
            copy(to, next, size);
            next += size;
        }
        for (unsigned pointers = number(); pointers--;) {
            unsigned char *to = objects[number()].at;
            to += number();
            unsigned target = number(), displacement = number();
            void *value = target ? objects[target - 1].at + displacement : 0;
            copy(to, &value, sizeof value);
        }
        call(number());
        for (unsigned i = 0; i < count; i++)
            report(&objects[i]);
        put('\n');
#if __STDC_HOSTED__
        fflush(stdout);
#endif
    }
    return 0;
}
