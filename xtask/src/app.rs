//! Builds the `briefcase` program.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;

use anyhow::Result;

use crate::cross::Target;
use crate::shell::{self, run};

/// Cargo's arguments for the program without its window, which builds in half the time.
pub const COMMAND_LINE: [&str; 3] = ["--package", "briefcase-app", "--no-default-features"];
/// Cargo's arguments for the whole program.
pub const WHOLE: [&str; 2] = ["--package", "briefcase-app"];

/// Builds for this machine with optimisation, and returns the program's path.
pub fn release(arguments: &[&str]) -> Result<PathBuf> {
    run(shell::cargo().args(["build", "--release"]).args(arguments))?;
    Ok(shell::target_directory().join("release").join(format!("briefcase{EXE_SUFFIX}")))
}

/// Builds for Windows from another system, and returns the program's path.
pub fn for_windows(arguments: &[&str], optimise: bool) -> Result<PathBuf> {
    shell::require("x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64-win32")?;
    let mut cargo = Target::Windows.cargo()?;
    run(cargo.arg("build").args(optimise.then_some("--release")).args(arguments))?;
    let profile = if optimise { "release" } else { "debug" };
    Ok(Target::Windows.output_directory(profile).join("briefcase.exe"))
}
