//! The program, driven as its users drive it. One binary, so that it is linked once.

mod analysis;
mod campaigns;
mod cluster;
mod exact;
mod install;
mod launch;
mod learn;
mod manual;
mod minimize;
mod pages;
mod python;
mod race;
mod released;
mod sat;
mod support;
mod thesis;
