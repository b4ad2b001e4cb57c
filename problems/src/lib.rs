//! What phasesweep solves: examples, formulas and CNF, their generators, reductions and file formats, and the
//! checker that every answer passes.
//!
//! ```
//! use problems::{Instance, families::Family, params::Params};
//!
//! let dnf = Family::named("dnf")?;
//! let cell = Params::parse("dnf", dnf.parameters, ["pos=10", "neg=10", "vars=12"])?;
//! let Instance::Examples(examples) = dnf.generator(&cell, 0)?.instance(7) else { unreachable!() };
//! assert_eq!(examples.positives.rows(), 10);
//! # Ok::<(), String>(())
//! ```

pub mod bits;
pub mod check;
mod cnf;
mod coverage;
pub mod decision_list;
mod examples;
pub mod families;
pub mod formats;
mod formula;
mod instance;
pub mod params;
pub mod reductions;
pub mod rng;
pub mod rules;
pub mod run_times;
pub mod table;
pub mod text;
mod value;

pub use cnf::Cnf;
pub use examples::Examples;
pub use formula::{Formula, Term};
pub use instance::{Answer, Instance, Kind, Problem};
pub use value::Value;
