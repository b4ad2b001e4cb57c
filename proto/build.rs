//! Compiles the .proto files, without protoc.

use prost::Message;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=phasesweep");
    let descriptors = protox::compile(["phasesweep/v1/campaigns.proto", "phasesweep/v1/workers.proto"], ["."])?;
    std::fs::write(format!("{}/descriptors.bin", std::env::var("OUT_DIR")?), descriptors.encode_to_vec())?;
    let builder = tonic_prost_build::configure().bytes(".phasesweep.v1.Briefing").bytes(".phasesweep.v1.Outcomes");
    Ok(builder.compile_fds(descriptors)?)
}
