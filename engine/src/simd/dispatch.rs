//! Chooses a back end at run time, and enters kernels on it.

// The expansion of `kernel!` names these through this file.
#[cfg(target_arch = "x86_64")]
pub(crate) use super::avx2::{Avx2, Detected, InstructionSet, Unlock};
#[cfg(target_arch = "x86_64")]
pub(crate) use super::avx512::Avx512;
pub(crate) use super::lanes::{Lanes, Pack};
pub(crate) use super::portable::Portable;

/// Which instructions a world uses. The choice changes its speed, never its results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    /// The fastest for this processor. That is AVX-512 on AMD's that have it, and otherwise AVX2 if there is that.
    #[default]
    Auto,
    /// What the program was compiled for: SSE2, NEON or WebAssembly SIMD, unless the build asks for more.
    Portable,
    /// AVX2 even where there is AVX-512. On a processor without AVX2, this is the same as `Portable`.
    Avx2,
    /// AVX-512 even where it is slower. On a processor without it, this is the same as `Avx2`.
    Avx512,
}

/// A back end that this processor is known to run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx2, Avx512),
}

/// Detecting the processor's features takes tens of microseconds on a virtual machine, so a world does it once, when it
/// is made.
impl Default for Backend {
    fn default() -> Self {
        Self::choose(Simd::Auto)
    }
}

impl Backend {
    pub fn choose(simd: Simd) -> Self {
        #[cfg(target_arch = "x86_64")]
        match (simd, Avx2::detect(), Avx512::detect()) {
            (Simd::Auto, Some(avx2), Some(avx512)) if avx512.is_faster() => return Self::Avx512(avx2, avx512),
            (Simd::Avx512, Some(avx2), Some(avx512)) => return Self::Avx512(avx2, avx512),
            (Simd::Auto | Simd::Avx2 | Simd::Avx512, Some(avx2), _) => return Self::Avx2(avx2),
            _ => {}
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = simd;
        Self::Portable
    }

    /// Whether a sweep is faster if it prefetches its batches. That holds on the processors that choose AVX-512. On an
    /// Intel Ice Lake it is slower.
    pub fn prefetches_batches(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_, avx512) => avx512.is_faster(),
            _ => false,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(..) => "avx512",
        }
    }
}

/// `kernel!(backend, L => expression)` evaluates the expression with `L` as the lane type of that [`Backend`].
///
/// The expression is compiled once for AVX2 and once for the portable back end, each as a function of its own. It must
/// not contain an `impl` block, since that could give `L` a name in code that runs before AVX2 has been detected.
macro_rules! kernel {
    ($backend:expr, $lanes:ident => $body:expr) => {
        match $backend {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::dispatch::Backend::Avx2(proof) | $crate::simd::dispatch::Backend::Avx512(proof, _) => {
                $crate::simd::dispatch::enter!(proof: Avx2, $lanes => $body)
            }
            $crate::simd::dispatch::Backend::Portable => {
                <$crate::simd::dispatch::Portable as $crate::simd::dispatch::Lanes>::out_of_line(
                    #[inline(always)]
                    || {
                        type $lanes = $crate::simd::dispatch::Portable;
                        $body
                    },
                )
            }
        }
    };
}
pub(crate) use kernel;

/// [`kernel!`] for code that uses [`Lanes::Widest`], which is also compiled for AVX-512. Other kernels gain
/// nothing from it.
macro_rules! wide_kernel {
    ($backend:expr, $lanes:ident => $body:expr) => {
        match $backend {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::dispatch::Backend::Avx512(_, proof) => $crate::simd::dispatch::enter!(proof: Avx512, $lanes => $body),
            other => $crate::simd::dispatch::kernel!(other, $lanes => $body),
        }
    };
}
pub(crate) use wide_kernel;

/// `own_frame!(P => expression)` evaluates a large part of a kernel for the pack type `P`. In a debug build that part is a
/// function of its own. Unoptimised code shares no stack slots, so a kernel that is inlined whole needs megabytes of stack.
macro_rules! own_frame {
    ($pack:ty => $body:expr) => {
        if cfg!(debug_assertions) {
            <<$pack as $crate::simd::dispatch::Pack>::Lanes as $crate::simd::dispatch::Lanes>::out_of_line(
                #[inline(always)]
                || $body,
            )
        } else {
            $body
        }
    };
}
pub(crate) use own_frame;

/// The part of `kernel!` for one instruction set.
#[cfg(target_arch = "x86_64")]
macro_rules! enter {
    ($proof:ident: $set:ident, $lanes:ident => $body:expr) => {
        <$crate::simd::dispatch::$set as $crate::simd::dispatch::InstructionSet>::enter(
            $proof,
            #[inline(always)]
            || {
                #[allow(dead_code, reason = "a kernel need not use its lane type")]
                enum Key {}
                // SAFETY: `Key` can be named only in this closure, which runs with the proof for this set.
                #[allow(unsafe_code, reason = "this is the dispatcher")]
                unsafe impl $crate::simd::dispatch::Detected for Key {
                    type Set = $crate::simd::dispatch::$set;
                }
                type $lanes = <Key as $crate::simd::dispatch::Unlock>::Lanes;
                $body
            },
        )
    };
}
#[cfg(target_arch = "x86_64")]
pub(crate) use enter;
