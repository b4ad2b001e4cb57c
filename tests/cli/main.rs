//! The program, driven as its users drive it. One binary, so that it is linked once.

mod analysis;
mod campaigns;
mod cluster;
mod exact;
mod launch;
mod learn;
mod minimize;
mod pages;
mod python;
mod race;
mod sat;
mod support;
mod thesis;
