//! Builds the program and the benchmarks with optimisation, and runs the benchmarks.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::process::Command;

use anyhow::Result;

use crate::app;

/// Arguments of `cargo xtask bench`, which the `bench` crate reads.
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Arguments {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    rest: Vec<OsString>,
}

/// Runs the benchmarks.
pub fn main(Arguments { rest }: Arguments) -> Result<()> {
    // One build, so that the two share their dependencies.
    let benchmarks = ["--package", "briefcase-bench", "--features", "briefcase-bench/frames"];
    let program = app::release(&[&app::COMMAND_LINE[..], &benchmarks].concat())?;
    let mut bench = Command::new(program.with_file_name(format!("briefcase-bench{EXE_SUFFIX}")));
    // It has said what went wrong, so only its status is passed on.
    std::process::exit(bench.args(rest).status()?.code().unwrap_or(2))
}
