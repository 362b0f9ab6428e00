/* A kernel is a source file that the build compiles once per instruction set. It names its entry
 * points with EH_KERNEL, and callers choose among them with EH_DISPATCH. */
#pragma once

#include <stdbool.h>

typedef enum Isa { ISA_PORTABLE, ISA_NEON, ISA_AVX2, ISA_AVX512 } Isa;
#define EH_ISA_NAMES "portable|neon|avx2|avx512"

bool eh_isa_available(Isa isa);
Isa eh_best_isa(void);

/* For a function that is specialised by its constant arguments. */
#ifdef __OPTIMIZE__
#define EH_INLINE static inline __attribute__((always_inline))
#else
#define EH_INLINE static inline
#endif

#ifndef EH_ISA

#define EH_ISA portable
#endif
#define EH_PASTE(name, isa) name##_##isa
#define EH_SUFFIXED(name, isa) EH_PASTE(name, isa)
#define EH_KERNEL(name) EH_SUFFIXED(name, EH_ISA)

#if defined(__x86_64__)
#define EH_DECLARE_KERNEL(Type, name) Type name##_portable, name##_avx2, name##_avx512
#define EH_DISPATCH(name, isa)                                                                     \
    ((isa) == ISA_AVX512 ? name##_avx512 : (isa) == ISA_AVX2 ? name##_avx2 : name##_portable)
#elif defined(__aarch64__)
#define EH_DECLARE_KERNEL(Type, name) Type name##_portable, name##_neon
#define EH_DISPATCH(name, isa) ((isa) == ISA_NEON ? name##_neon : name##_portable)
#else
#define EH_DECLARE_KERNEL(Type, name) Type name##_portable
#define EH_DISPATCH(name, isa) name##_portable
#endif
