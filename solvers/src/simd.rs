//! The choice of vector instructions, made once at run time.

use fearless_simd::Level;
use problems::text::quote;
use std::sync::LazyLock;

/// The environment variable that forces a code path.
pub const VARIABLE: &str = "PHASESWEEP_SIMD";

type Path = (&'static str, Level);

static CHOSEN: LazyLock<Result<Path, String>> =
    LazyLock::new(|| choose(&std::env::var_os(VARIABLE).unwrap_or_default().to_string_lossy(), &available()));

/// The name of the code path in use, or why `PHASESWEEP_SIMD` cannot be obeyed.
pub fn path() -> Result<&'static str, String> {
    CHOSEN.clone().map(|(name, _)| name)
}

/// The instructions of the code path in use; those of `scalar` if [`path`] gives an error.
#[inline]
pub fn level() -> Level {
    CHOSEN.as_ref().map_or(Level::baseline(), |&(_, level)| level)
}

/// The paths that this processor can run, the fastest last.
fn available() -> Vec<Path> {
    let mut paths = vec![("scalar", Level::baseline())];
    #[cfg(target_arch = "x86_64")]
    {
        paths.extend(Level::new().as_avx2().map(|simd| ("avx2", Level::Avx2(simd))));
        paths.extend(Level::new().as_avx512().map(|simd| ("avx512", Level::Avx512(simd))));
    }
    paths
}

fn choose(wanted: &str, available: &[Path]) -> Result<Path, String> {
    let name = wanted.trim().to_ascii_lowercase();
    let found = available.iter().rfind(|path| name.is_empty() || path.0 == name);
    found.copied().ok_or_else(|| {
        let known = ["avx2", "avx512"].contains(&name.as_str());
        let cause = if known { "which this processor lacks" } else { "which is no code path" };
        let names: Vec<_> = available.iter().map(|path| path.0).collect();
        format!("{VARIABLE} is {}, {cause}; unset it, or set it to `{}`", quote(wanted), names.join("` or `"))
    })
}

/// `dispatch!(simd => body)` compiles `body` once for each code path, and runs the one in use.
///
/// Only what is inlined into `body` gains the path's instructions (POPCNT among them), so mark its callees
/// `#[inline(always)]`. Dispatch once a run, not once a step. Write `_` for `simd` if plain loops are enough.
macro_rules! dispatch {
    ($simd:pat => $body:expr) => {
        match $crate::simd::level() {
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx512(token) => $crate::simd::dispatch!(token, $simd => $body),
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx2(token) => $crate::simd::dispatch!(token, $simd => $body),
            #[cfg(target_arch = "x86_64")]
            level => {
                let token = level.as_sse2().expect("every x86-64 processor has SSE2");
                $crate::simd::dispatch!(token, $simd => $body)
            }
            #[cfg(not(target_arch = "x86_64"))]
            level => fearless_simd::dispatch!(level, $simd => $body),
        }
    };
    ($token:ident, $simd:pat => $body:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($token, #[inline(always)] || $body)
    }};
}
pub(crate) use dispatch;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fastest_path_is_the_default_and_a_refusal_names_the_choices() {
        let paths = [("scalar", Level::baseline()), ("avx2", Level::baseline())];
        let name = |wanted| choose(wanted, &paths).map(|path| path.0);
        assert_eq!([name(""), name(" Scalar")], [Ok("avx2"), Ok("scalar")]);
        assert!(
            name("avx512").unwrap_err().contains("this processor lacks; unset it, or set it to `scalar` or `avx2`")
        );
        assert!(name("sse").unwrap_err().contains("no code path"));
    }
}
