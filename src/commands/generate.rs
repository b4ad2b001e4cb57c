//! `phasesweep generate`.

use crate::options::{Seed, count_within};
use anyhow::anyhow;
use problems::Instance;
use problems::families::{FAMILIES, Family};
use problems::formats::{Origin, dimacs, pla};
use problems::params::Params;
use std::io;
use std::process::ExitCode;

/// Prints one random instance, as PLA or CNF, exactly as a campaign sees it
#[derive(clap::Args)]
#[command(mut_arg("seed", |arg| arg.help("The campaign's seed")), after_help = families())]
pub struct Args {
    /// The family of instances
    family: String,
    /// The parameters of the cell
    #[arg(value_name = "KEY=VALUE")]
    parameters: Vec<String>,
    #[command(flatten)]
    seed: Seed,
    /// The number of the instance in its cell
    #[arg(long, value_name = "I", default_value = "0", value_parser = count_within(0..=u32::MAX))]
    index: u32,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let instance = args.instance().map_err(|why| anyhow!(why))?;
    let out = io::stdout().lock();
    match &instance {
        Instance::Examples(examples) => pla::write_examples(out, examples, None)?,
        Instance::Cnf(cnf) => dimacs::write_cnf(out, cnf)?,
        Instance::Target(formula) => {
            let names = Origin::unnamed(formula.vars);
            pla::write_cover(out, &names.features(), &[(&names.target, formula)])?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn instance(&self) -> Result<Instance, String> {
        let family = Family::named(&self.family)?;
        let cell = Params::parse(family.name, family.parameters, self.parameters.iter().map(String::as_str))?;
        Ok(family.generator(&cell, self.seed.value)?.instance(self.index))
    }
}

fn families() -> String {
    let mut text = String::from("Families:\n");
    for family in FAMILIES {
        text += &format!("  {}: {}\n", family.name, family.help);
        text.extend(
            family.parameters.iter().map(|parameter| format!("    {:<10} {}\n", parameter.name, parameter.help)),
        );
    }
    text + "\nExample: phasesweep generate sat vars=100 ratio=4.26 --seed 1"
}
