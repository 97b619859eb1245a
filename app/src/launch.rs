//! Opens the window, or says why it cannot.

use briefcase_deal::Failure;
use briefcase_library::Options;

use crate::output::{Exit, Result};

const COMMANDS: &str =
    "use a command, such as `briefcase search FOLDER QUERY`; `briefcase --help` lists them";

/// What the window opens on.
pub enum Opening {
    Folder(Option<String>),
    Demo,
}

#[cfg(feature = "window")]
pub fn has_display() -> bool {
    crate::window::has_display()
}

#[cfg(feature = "window")]
pub fn window(opening: Opening, options: Options) -> Result<Exit> {
    use crate::window::Start;

    if !has_display() {
        return Err(Failure::new("there is no display to open a window on", COMMANDS).into());
    }
    #[cfg(windows)]
    leave_own_console();
    let start = match opening {
        Opening::Folder(folder) => folder.map_or(Start::Empty, Start::Folder),
        Opening::Demo => Start::Demo,
    };
    crate::window::run(start, options)?;
    Ok(Exit::Done)
}

/// This is a console program, so that shells wait for its commands and show their output. Windows
/// versions that ignore the manifest's allocation policy give it a console when Explorer starts it.
#[cfg(all(windows, feature = "window"))]
fn leave_own_console() {
    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};

    let mut processes = [0; 2];
    // SAFETY: the buffer has room for as many ids as are asked for, and no console handle is held.
    unsafe {
        if GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1 {
            FreeConsole();
        }
    }
}

#[cfg(not(feature = "window"))]
pub fn has_display() -> bool {
    false
}

#[cfg(not(feature = "window"))]
pub fn window(opening: Opening, _: Options) -> Result<Exit> {
    let subject = match &opening {
        Opening::Folder(Some(folder)) => folder,
        _ => "a folder",
    };
    Err(Failure::new(format!("this build has no window to display {subject} in"), COMMANDS).into())
}
