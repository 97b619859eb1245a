//! The real program's window, on a virtual display with no GPU.
#![cfg(all(feature = "window", target_os = "linux"))]

use std::error::Error;
use std::fs;
use std::process::Command;

use briefcase_lab::Screen;
use serde_json::Value;

/// Every step also waits for a second in which the window's thread does not wake once.
#[test]
#[ignore = "needs Xvfb, xdotool and Mesa"]
fn a_session_by_keyboard_follows_the_folder_goes_idle_and_comes_back() -> Result<(), Box<dyn Error>>
{
    let home = tempfile::tempdir()?;
    let (deal, config) = (home.path().join("Acme"), home.path().join("config"));
    fs::create_dir(&deal)?;
    fs::create_dir(&config)?;
    fs::write(deal.join("Loan.docx"), briefcase_sample::docx("! Loan\n# Interest\n## It is due."))?;
    fs::write(
        deal.join("Charge.pdf"),
        briefcase_sample::pdf("! Charge\n# Lien\n## It is waived."),
    )?;
    fs::write(config.join("window.json"), "{\"version\": 1, \"sett")?;
    let briefcase = || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_briefcase"));
        command
            .env("BRIEFCASE_CONFIG_DIR", &config)
            .env("BRIEFCASE_CACHE_DIR", home.path().join("cache"));
        command
    };
    let tabs = || {
        let stored: Value =
            serde_json::from_slice(&fs::read(config.join("window.json")).ok()?).ok()?;
        let tabs = stored["settings"]["recent"][0]["panes"][0]["tabs"].as_array()?;
        Some(tabs.iter().filter_map(|tab| tab["path"].as_str()).collect::<Vec<_>>().join(", "))
    };
    let has_tabs = |expected: &str| tabs().as_deref() == Some(expected);

    let mut screen = Screen::start(1400, 880)?;
    screen.launch(briefcase().arg(&deal), "Acme")?;
    assert!(config.join("window.damaged-1.json").exists());
    screen.press("ctrl+p")?;
    screen.type_text("charge")?;
    screen.press("Return")?;
    screen.wait("the PDF's tab", |_| has_tabs("Charge.pdf"))?;

    screen.press("ctrl+shift+f")?;
    screen.type_text("escrow")?;
    fs::write(deal.join("Side letter.txt"), "The price is held in escrow.")?;
    while !has_tabs("Charge.pdf, Side letter.txt") {
        assert!(
            fs::metadata(deal.join("Side letter.txt"))?.modified()?.elapsed()?.as_secs() < 120,
            "no hit came"
        );
        screen.press("Return")?;
    }

    screen.launch(&mut briefcase(), "Acme")?;
    screen.press("ctrl+w")?;
    screen.wait("the restored tab to close", |_| has_tabs("Charge.pdf"))?;
    Ok(())
}
