/* A kernel is a source file that the build compiles once per instruction set. It names its entry
 * points with EH_KERNEL, and callers choose among them with EH_DISPATCH. */
#pragma once

#include <stdbool.h>

/* An instruction set. EH_ISA_NAMES spells them in the same order. */
typedef enum Isa { ISA_PORTABLE, ISA_NEON, ISA_AVX2, ISA_AVX512 } Isa;
#define EH_ISA_NAMES "portable|neon|avx2|avx512"

/* Whether this build has kernels for the instruction set, and this processor can run them. */
bool eh_isa_available(Isa isa);

/* The widest instruction set that is available. */
Isa eh_best_isa(void);

/* For a function that is specialised by its constant arguments. */
#ifdef __OPTIMIZE__
#define EH_INLINE static inline __attribute__((always_inline))
#else
#define EH_INLINE static inline
#endif

/* The build defines this when it compiles a kernel. */
#ifndef EH_ISA
#define EH_ISA portable
#endif

/* EH_KERNEL(scan) is scan_avx2 in the file's AVX2 build, and so on. */
#define EH_PASTE(name, isa) name##_##isa
#define EH_SUFFIXED(name, isa) EH_PASTE(name, isa)
#define EH_KERNEL(name) EH_SUFFIXED(name, EH_ISA)

/* EH_DECLARE_KERNEL declares each build of a function of this type. EH_DISPATCH gives the one for
 * an instruction set, which must be available. */
#if defined(__x86_64__)
#define EH_DECLARE_KERNEL(Type, name) Type name##_portable, name##_avx2, name##_avx512
#define EH_DISPATCH(name, isa)                                                                     \
    ((__typeof__(&name##_portable)[]){                                                             \
        [ISA_PORTABLE] = name##_portable, [ISA_AVX2] = name##_avx2, [ISA_AVX512] = name##_avx512}  \
         [isa])
#elif defined(__aarch64__)
#define EH_DECLARE_KERNEL(Type, name) Type name##_portable, name##_neon
#define EH_DISPATCH(name, isa) ((isa) == ISA_NEON ? name##_neon : name##_portable)
#else
#define EH_DECLARE_KERNEL(Type, name) Type name##_portable
#define EH_DISPATCH(name, isa) name##_portable
#endif
