//! Signing in with a ticket from a throwaway realm on loopback.
//!
//! Kerberos is configured through the environment, so this test has a process to itself.
#![cfg(all(target_os = "linux", feature = "smb"))]
#![allow(clippy::unwrap_used, reason = "a test's helpers may panic as it may")]

use std::{
    fs,
    net::{Ipv4Addr, TcpListener, TcpStream},
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use briefcase_lab::{Samba, find_program};
use briefcase_loader::{ErrorKind, Loader, Options};

const REALM: &str = "BRIEFCASE.TEST";

fn command(program: &str) -> Command {
    let advice = "install krb5-kdc, krb5-admin-server and krb5-user";
    Command::new(find_program(program).expect(advice))
}

fn run(program: &str, arguments: &[&str]) {
    let output = command(program).args(arguments).output().unwrap();
    assert!(output.status.success(), "{program}: {output:?}");
}

struct Kdc(Child);

impl Kdc {
    fn start(folder: &Path) -> Self {
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap();
        let (state, config) = (folder.display(), folder.join("krb5.conf"));
        let text = format!(
            "[libdefaults]\n default_realm = {REALM}\n dns_lookup_kdc = false\n rdns = false\n\
             dns_canonicalize_hostname = false\n udp_preference_limit = 1\n\
             [realms]\n {REALM} = {{\n kdc = {address}\n kdc_listen = {address}\n\
             kdc_tcp_listen = {address}\n database_name = {state}/database\n\
             key_stash_file = {state}/stash\n disable_pac = true\n }}\n"
        );
        fs::write(&config, text).unwrap();
        let variables = [
            ("KRB5_CONFIG", config.as_path()),
            ("KRB5_KDC_PROFILE", &config),
            ("KRB5CCNAME", &folder.join("tickets")),
        ];
        for (name, value) in variables {
            // SAFETY: this is the process's only test, and it has started no thread yet.
            unsafe { std::env::set_var(name, value) };
        }
        run("kdb5_util", &["create", "-s", "-P", "throwaway"]);
        let kdc = Self(command("krb5kdc").arg("-n").stderr(Stdio::null()).spawn().unwrap());
        let answers = |_| {
            thread::sleep(Duration::from_millis(20));
            TcpStream::connect(address).is_ok()
        };
        assert!((0..3000).any(answers));
        kdc
    }

    fn add(&self, principal: &str, keys: &str) {
        run("kadmin.local", &["add_principal", "-randkey", principal]);
        run("kadmin.local", &["ktadd", "-k", keys, principal]);
    }
}

impl Drop for Kdc {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

#[test]
#[ignore = "needs Samba and MIT Kerberos"]
fn a_ticket_signs_in_with_no_password() {
    let (state, folder) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    fs::write(folder.path().join("a.txt"), "the agreement").unwrap();
    let kdc = Kdc::start(state.path());
    let keys = format!("{}/keys", state.path().display());
    kdc.add("cifs/127.0.0.1", &keys);
    let options = Samba::sharing(folder.path())
        .global_line(&format!("realm = {REALM}\nkerberos method = dedicated keytab"))
        .global_line(&format!("dedicated keytab file = {keys}"));
    let open = |url: String| Loader::open(&url.parse().unwrap(), Options::default()).unwrap();

    let signed = options.start().unwrap();
    assert_eq!(open(signed.url()).list_now("").unwrap_err().kind(), ErrorKind::PasswordNeeded);
    kdc.add(signed.user(), &keys);
    run("kinit", &["-k", "-t", &keys, signed.user()]);

    // This cipher uses all of the ticket's key, and signing only half of it.
    let strong =
        options.encrypt(true).global_line("server smb3 encryption algorithms = AES-256-GCM");
    let encrypted = strong.start().unwrap();
    let without_user = format!("smb://{}/deal", encrypted.address());
    for (url, cipher) in [(signed.url(), None), (without_user, Some("AES-256-GCM"))] {
        let loader = open(url);
        assert_eq!(*loader.read_now("a.txt").unwrap(), *b"the agreement", "{}", signed.log());
        let agreed = loader.stats().smb.unwrap();
        assert_eq!((agreed.sign_in, agreed.encryption), ("Kerberos", cipher));
    }
    let other = open(format!("smb://somebody-else@{}/deal", signed.address()));
    assert_eq!(other.list_now("").unwrap_err().kind(), ErrorKind::PasswordNeeded);
}
