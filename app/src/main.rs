//! The `briefcase` program: its arguments, its printing and its window.

mod arguments;
mod commands;
mod events;
mod launch;
mod options;
mod output;
mod session;
#[cfg(feature = "window")]
mod window;

use std::process::ExitCode;

use crate::arguments::Arguments;
use crate::output::{Exit, Stop};

fn main() -> ExitCode {
    events::start_clock();
    // A panic's message may quote a document.
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        output::warn(format_args!("internal fault at {place}"));
    }));
    if std::env::args_os().nth(1).is_some_and(|first| first == options::WORKER_FLAG) {
        briefcase_library::run_worker();
    }
    match commands::run(Arguments::read()) {
        Ok(Exit::Done) => ExitCode::SUCCESS,
        Ok(Exit::Notable) => ExitCode::from(1),
        Err(Stop(failure)) => {
            output::error(&failure);
            ExitCode::from(2)
        }
    }
}
