//! Chooses a back end at run time, and enters kernels on it.

#[cfg(target_arch = "x86_64")]
use super::avx2::HasAvx2;
// The expansion of `kernel!` names these through this file.
#[cfg(target_arch = "x86_64")]
pub(crate) use super::avx2::{Avx2Detected, UnlockAvx2};
pub(crate) use super::lanes::Lanes;
pub(crate) use super::portable::Portable;

/// Which instructions a world uses. The choice changes its speed, never its results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    /// The best that this processor has.
    #[default]
    Auto,
    /// What the program was compiled for: SSE2, NEON or WebAssembly SIMD, unless the build asks for more.
    Portable,
}

/// A back end that this processor is known to run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(HasAvx2),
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
        let best = HasAvx2::detect().map_or(Self::Portable, Self::Avx2);
        #[cfg(not(target_arch = "x86_64"))]
        let best = Self::Portable;
        if simd == Simd::Auto { best } else { Self::Portable }
    }

    pub fn name(self) -> &'static str {
        if matches!(self, Self::Portable) { "portable" } else { "avx2" }
    }
}

/// `kernel!(backend, L => expression)` evaluates the expression with `L` as the lane type of that [`Backend`].
///
/// The expression is compiled once for each back end, as a function of its own. It must not contain an `impl` block,
/// since that could give `L` a name in code that runs before AVX2 has been detected.
macro_rules! kernel {
    ($backend:expr, $lanes:ident => $body:expr) => {
        match $backend {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::dispatch::Backend::Avx2(proof) => proof.enter(
                #[inline(always)]
                || {
                    #[allow(dead_code, reason = "a kernel need not use its lane type")]
                    enum Detected {}
                    // SAFETY: `Detected` can be named only in this closure, which `HasAvx2::enter` runs.
                    #[allow(unsafe_code, reason = "this is the dispatcher")]
                    unsafe impl $crate::simd::dispatch::Avx2Detected for Detected {}
                    type $lanes = <Detected as $crate::simd::dispatch::UnlockAvx2>::Lanes;
                    $body
                },
            ),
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
