/* What a program needs where the target has no C library. The target's shim starts it at abi_main.
   The shim always ends with status 0, and a simulator may add to the output or pass only whole lines of text.
   So the program's output goes out in hexadecimal lines "=6869;", and its status as "!00;". */
#include <stddef.h>

#define WEAK __attribute__((weak))
typedef char Area[256] __attribute__((aligned(16)));

/* The shim refers to these. */
Area abi_callee, abi_arguments, abi_stack, abi_before, abi_results, abi_after, abi_sp, abi_spare;
void abi_write(const char *text, unsigned length);
int main(int argc, char **argv);

static void *end[5];
static unsigned char status;
static char line[200];
static unsigned length;

static void flush(char kind) {
    line[0] = kind;
    line[++length] = ';';
    line[++length] = '\n';
    abi_write(line, length + 1);
    length = 0;
}

static void append(unsigned char byte) {
    line[++length] = "0123456789abcdef"[byte >> 4];
    line[++length] = "0123456789abcdef"[byte & 15];
}

WEAK void exit(int code) {
    status = code;
    __builtin_longjmp(end, 1);
}

WEAK void abort(void) { exit(134); }

void abi_main(void) {
    static char *arguments[] = {"./program", NULL};
    if (!__builtin_setjmp(end))
        status = main(1, arguments);
    flush('=');
    append(status);
    flush('!');
}

WEAK int putchar(int c) {
    append(c);
    if (c == '\n' || length == 192)
        flush('=');
    return (unsigned char)c;
}

WEAK int puts(const char *text) {
    while (*text)
        putchar(*text++);
    return putchar('\n');
}

WEAK void *memmove(void *to, const void *from, size_t size) {
    for (size_t i = 0; i < size; i++) {
        size_t at = to < from ? i : size - 1 - i;
        ((char *)to)[at] = ((const char *)from)[at];
    }
    return to;
}

WEAK void *memcpy(void *to, const void *from, size_t size) { return memmove(to, from, size); }

WEAK void *memset(void *to, int byte, size_t size) {
    while (size--)
        ((char *)to)[size] = byte;
    return to;
}

WEAK int memcmp(const void *left, const void *right, size_t size) {
    for (const unsigned char *l = left, *r = right; size--; l++, r++)
        if (*l != *r)
            return *l - *r;
    return 0;
}
