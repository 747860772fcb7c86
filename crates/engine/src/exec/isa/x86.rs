//! What AVX2 and AVX-512 do better by hand than the compiler finds by itself.

use core::arch::x86_64::*;
use core::mem::transmute;

use super::{BLOCK, BlockBits, Isa, MAX_BLOCKS, Stored, Word, follows_each, write_each};

/// AVX2, and with `HAS_512` AVX-512 too.
pub(super) struct Avx<const HAS_512: bool>;

/// Transposes the low halves of four vectors, and likewise their high halves.
#[inline(always)]
unsafe fn transpose([a, b, c, d]: [__m256; 4]) -> [__m256; 4] {
    // SAFETY: the caller vouches for AVX2.
    unsafe {
        let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
        let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
        [
            _mm256_shuffle_ps::<0b01_00_01_00>(ab_low, cd_low),
            _mm256_shuffle_ps::<0b11_10_11_10>(ab_low, cd_low),
            _mm256_shuffle_ps::<0b01_00_01_00>(ab_high, cd_high),
            _mm256_shuffle_ps::<0b11_10_11_10>(ab_high, cd_high),
        ]
    }
}

impl<const HAS_512: bool> Isa for Avx<HAS_512> {
    const FUSES: bool = true;
    const SPECIALISES: bool = true;
    const MASKS_FROM: usize = if HAS_512 { 1 } else { 4 };

    #[inline(always)]
    unsafe fn write_where<T: Stored>(first: *mut u8, bits: BlockBits, values: &[T::Word; BLOCK]) {
        // SAFETY: passed on from the caller; a masked store does not touch the other lanes' places.
        unsafe {
            if const { T::SIZE < Self::MASKS_FROM } {
                return write_each::<T>(first, bits, values);
            }
            let (from, lanes) = (values.as_ptr().cast::<u8>(), (if HAS_512 { 64 } else { 32 }) / size_of::<T::Word>());
            for lane in (0..BLOCK / lanes).map(|vector| vector * lanes) {
                let (from, to) = (from.add(lane * size_of::<T::Word>()), first.wrapping_add(lane * T::SIZE));
                if HAS_512 {
                    let vector = _mm512_loadu_si512(from.cast());
                    match T::SIZE {
                        1 => _mm512_mask_cvtepi32_storeu_epi8(to.cast(), bits, vector),
                        2 => _mm512_mask_cvtepi32_storeu_epi16(to.cast(), bits, vector),
                        4 => _mm512_mask_storeu_epi32(to.cast(), bits, vector),
                        _ => _mm512_mask_storeu_epi64(to.cast(), (bits >> lane) as u8, vector),
                    }
                } else {
                    // Each lane's bit goes to the top of each of its words.
                    let shifts = match T::SIZE {
                        4 => _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24),
                        _ => _mm256_setr_epi32(31, 31, 30, 30, 29, 29, 28, 28),
                    };
                    let mask = _mm256_sllv_epi32(_mm256_set1_epi32(i32::from(bits >> lane)), shifts);
                    _mm256_maskstore_epi32(to.cast(), mask, _mm256_loadu_si256(from.cast()));
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn follows<X: Word>(lanes: &[X; BLOCK], from: &[X; BLOCK], factor: u64, distances: [u64; 2]) -> bool {
        if const { size_of::<X>() != 4 } {
            return follows_each(lanes, from, factor, distances);
        }
        // SAFETY: the caller vouches for AVX2, and each block is two vectors.
        unsafe {
            let mut strays = _mm256_setzero_si256();
            for (half, distance) in distances.into_iter().enumerate() {
                let lanes = _mm256_loadu_si256(lanes.as_ptr().cast::<__m256i>().add(half));
                let from = _mm256_loadu_si256(from.as_ptr().cast::<__m256i>().add(half));
                let scaled = _mm256_mullo_epi32(from, _mm256_set1_epi32(factor as i32));
                let expected = _mm256_add_epi32(scaled, _mm256_set1_epi32(distance as i32));
                strays = _mm256_or_si256(strays, _mm256_xor_si256(lanes, expected));
            }
            _mm256_testz_si256(strays, strays) != 0
        }
    }

    #[inline(always)]
    unsafe fn read_quads(place: impl Fn(usize) -> *mut u8, blocks: &[*mut u32]) {
        // SAFETY: passed on from the caller.
        unsafe {
            for first in [0, 8] {
                let mut vectors = [_mm256_setzero_ps(); 4];
                for (lane, vector) in (first..).zip(&mut vectors) {
                    *vector = _mm256_loadu2_m128(place(lane + 4).cast(), place(lane).cast());
                }
                for (block, vector) in blocks.iter().zip(transpose(vectors)) {
                    _mm256_storeu_ps(block.add(first).cast(), vector);
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn write_quads(place: impl Fn(usize) -> *mut u8, blocks: &[&[u32; BLOCK]]) {
        // SAFETY: passed on from the caller.
        unsafe {
            for first in [0, 8] {
                let mut vectors = [_mm256_setzero_ps(); 4];
                for (vector, block) in vectors.iter_mut().zip(blocks) {
                    *vector = _mm256_loadu_ps(block.as_ptr().add(first).cast());
                }
                let quads = transpose(vectors);
                for lane in 0..8 {
                    let (both, start) = (quads[lane % 4], place(first + lane));
                    let quad = if lane < 4 { _mm256_castps256_ps128(both) } else { _mm256_extractf128_ps::<1>(both) };
                    if blocks.len() == 4 {
                        _mm_storeu_ps(start.cast(), quad);
                    } else {
                        _mm_storeu_si64(start, _mm_castps_si128(quad));
                        start.add(8).cast::<i32>().write_unaligned(_mm_extract_ps::<2>(quad));
                    }
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn read_pairs(place: impl Fn(usize) -> *mut u8) -> [[u32; BLOCK]; 2] {
        // SAFETY: passed on from the caller; both types are 128 bytes of plain data.
        unsafe {
            let (mut low, mut high) = ([_mm256_setzero_ps(); 2], [_mm256_setzero_ps(); 2]);
            for half in 0..2 {
                let pair = |lane: usize| place(8 * half + lane).cast::<i64>().read_unaligned();
                let a = _mm256_castsi256_ps(_mm256_setr_epi64x(pair(0), pair(1), pair(4), pair(5)));
                let b = _mm256_castsi256_ps(_mm256_setr_epi64x(pair(2), pair(3), pair(6), pair(7)));
                low[half] = _mm256_shuffle_ps::<0b10_00_10_00>(a, b);
                high[half] = _mm256_shuffle_ps::<0b11_01_11_01>(a, b);
            }
            transmute([low, high])
        }
    }

    #[inline(always)]
    unsafe fn pair_up(low: [u32; BLOCK], high: [u32; BLOCK]) -> [u64; BLOCK] {
        // SAFETY: the caller vouches for AVX2, and these types are plain data of the same sizes.
        unsafe {
            let [low, high] = transmute::<[[u32; BLOCK]; 2], [[__m256; 2]; 2]>([low, high]);
            let mut pairs = [[_mm256_setzero_ps(); 2]; 2];
            for half in 0..2 {
                let (a, b) = (_mm256_unpacklo_ps(low[half], high[half]), _mm256_unpackhi_ps(low[half], high[half]));
                pairs[half] = [_mm256_permute2f128_ps::<0x20>(a, b), _mm256_permute2f128_ps::<0x31>(a, b)];
            }
            transmute(pairs)
        }
    }

    #[inline(always)]
    unsafe fn pack(truths: [u32; BLOCK]) -> BlockBits {
        // SAFETY: these types are 64 bytes of plain data, and the caller vouches for the level.
        unsafe {
            if HAS_512 {
                return _mm512_movepi32_mask(transmute::<[u32; BLOCK], __m512i>(truths));
            }
            let [low, high] = transmute::<[u32; BLOCK], [__m256; 2]>(truths);
            (_mm256_movemask_ps(low) | _mm256_movemask_ps(high) << 8) as BlockBits
        }
    }

    #[inline(always)]
    fn prefetch(place: *const u8) {
        // SAFETY: every x86-64 CPU has the instruction, and it never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(place.cast()) }
    }

    #[inline(always)]
    unsafe fn occupied(blocks: &[BlockBits; MAX_BLOCKS]) -> u32 {
        // SAFETY: as in `pack`.
        unsafe {
            let [low, high] = transmute::<[BlockBits; MAX_BLOCKS], [__m256i; 2]>(*blocks);
            let zero = _mm256_setzero_si256();
            let empty = _mm256_packs_epi16(_mm256_cmpeq_epi16(low, zero), _mm256_cmpeq_epi16(high, zero));
            // Packing works within each half of a vector, which leaves the middle quarters swapped.
            !_mm256_movemask_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(empty)) as u32
        }
    }
}
