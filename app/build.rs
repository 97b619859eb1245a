//! Gives the Windows program its icon, manifest and version details.

fn main() {
    println!("cargo::rerun-if-changed=windows");
    if std::env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return;
    }
    let mut resources = winresource::WindowsResource::new();
    resources.set_icon("windows/briefcase.ico").set_manifest_file("windows/briefcase.manifest");
    resources.set("ProductName", "Briefcase").set("FileDescription", "Briefcase");
    // The program works without them, so a missing resource compiler does not stop the build.
    if let Err(error) = resources.compile() {
        println!("cargo::warning=the program will have no icon or manifest: {error}");
    }
}
