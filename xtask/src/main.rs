//! Benchmarks, cross builds and release archives: `cargo xtask --help`.
//!
//! This program depends on none of the product's crates, so that it builds in seconds.

mod cross;
mod shell;
mod web;
mod wine;

use std::process::ExitCode;

use clap::Parser;

/// Benchmarks, cross builds and release archives.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Runs cargo for Windows or wasm, as in `cross wasm -- check -p briefcase-parser`
    Cross(cross::Arguments),
    /// Builds the web preview and serves it on loopback, or tests or times it
    Web(web::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Cross(arguments) => cross::main(arguments),
        Task::Web(arguments) => web::main(arguments),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
