//! The choice of vector instructions, made once at run time.

/// The name of the code path in use, or why `PHASESWEEP_SIMD` cannot be obeyed.
pub fn path() -> Result<&'static str, String> {
    Ok("scalar")
}
