#include "base/cpu.h"

bool eh_isa_available(Isa isa) {
#if defined(__x86_64__)
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma") &&
                __builtin_cpu_supports("pclmul");
    if (isa == ISA_AVX512)
        return avx2 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi2");
    if (isa == ISA_AVX2)
        return avx2;
#elif defined(__aarch64__)
    if (isa == ISA_NEON)
        return true;
#endif
    return isa == ISA_PORTABLE;
}

Isa eh_best_isa(void) {
    if (eh_isa_available(ISA_AVX512))
        return ISA_AVX512;
    if (eh_isa_available(ISA_AVX2))
        return ISA_AVX2;
    if (eh_isa_available(ISA_NEON))
        return ISA_NEON;
    return ISA_PORTABLE;
}
