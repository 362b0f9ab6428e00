/* Lanes is a vector of EH_LANES floats, as wide as the instruction set has. Arithmetic uses the
 * usual operators, and each instruction set defines these:
 *
 *   eh_lanes(x)                  x in every lane
 *   eh_lanes_min(a, b)           the lesser in each lane; eh_lanes_max gives the greater
 *   eh_lanes_add_square(sum, x)  sum + x * x, rounded once or twice
 *   eh_lanes_at_most(a, b)       an integer whose bit i is set if a[i] <= b[i]
 */
#pragma once

#if defined(EH_ISA_AVX512)
#include <immintrin.h>
enum { EH_LANES = 16 };
typedef __m512 Lanes;
#define eh_lanes _mm512_set1_ps
#define eh_lanes_min _mm512_min_ps
#define eh_lanes_max _mm512_max_ps
#define eh_lanes_add_square(sum, x) _mm512_fmadd_ps(x, x, sum)
#define eh_lanes_at_most(a, b) ((unsigned)_mm512_cmp_ps_mask(a, b, _CMP_LE_OQ))

#elif defined(EH_ISA_AVX2)
#include <immintrin.h>
enum { EH_LANES = 8 };
typedef __m256 Lanes;
#define eh_lanes _mm256_set1_ps
#define eh_lanes_min _mm256_min_ps
#define eh_lanes_max _mm256_max_ps
#define eh_lanes_add_square(sum, x) _mm256_fmadd_ps(x, x, sum)
#define eh_lanes_at_most(a, b) ((unsigned)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LE_OQ)))

#elif defined(EH_ISA_NEON)
#include <arm_neon.h>
enum { EH_LANES = 4 };
typedef float32x4_t Lanes;
#define eh_lanes vdupq_n_f32
#define eh_lanes_min vminq_f32
#define eh_lanes_max vmaxq_f32
#define eh_lanes_add_square(sum, x) vfmaq_f32(sum, x, x)
#define eh_lanes_at_most(a, b) vaddvq_u32(vandq_u32(vcleq_f32(a, b), (uint32x4_t){1, 2, 4, 8}))

#else
enum { EH_LANES = 4 };
typedef float Lanes __attribute__((vector_size(16)));
typedef int LaneMask __attribute__((vector_size(16)));

static inline Lanes eh_lanes(float x) {
    return (Lanes){x, x, x, x};
}

/* Takes `a` in the lanes where `first` is set, and `b` in the others. */
static inline Lanes eh_lanes_choose(LaneMask first, Lanes a, Lanes b) {
    return (Lanes)(((LaneMask)a & first) | ((LaneMask)b & ~first));
}

#define eh_lanes_min(a, b) eh_lanes_choose((a) < (b), a, b)
#define eh_lanes_max(a, b) eh_lanes_choose((a) > (b), a, b)
#define eh_lanes_add_square(sum, x) ((sum) + (x) * (x))

static inline unsigned eh_lanes_at_most(Lanes a, Lanes b) {
    LaneMask bits = (a <= b) & (LaneMask){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
}
#endif
