// Which build of host.cpp this processor can run. It is a library of its own, compiled with no special
// instructions, because even loading one of the others might use some.
#include "export.h"

enum { PORTABLE, AVX2, AVX512BW, AVX512 };  // as in compile.py and gpusolve/backends/cpu.py

#ifdef __x86_64__

#include <cpuid.h>

static bool has(unsigned flags, unsigned wanted) { return (flags & wanted) == wanted; }

EXPORT int gpusolve_best_build() {
    unsigned a, b, c, d, saved;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !has(c, bit_OSXSAVE | bit_AVX | bit_POPCNT)) return PORTABLE;
    // Wide registers are usable only if the operating system saves them.
    constexpr unsigned SAVES_AVX = 0x06, SAVES_AVX512 = 0xe6;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d)) return PORTABLE;
    if (!has(saved, SAVES_AVX) || !has(b, bit_AVX2 | bit_BMI | bit_BMI2)) return PORTABLE;
    if (!has(saved, SAVES_AVX512) || !has(b, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL)) return AVX2;
    return has(c, bit_AVX512VPOPCNTDQ) ? AVX512 : AVX512BW;
}

#else

EXPORT int gpusolve_best_build() { return PORTABLE; }

#endif
