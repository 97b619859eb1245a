//! Signing in: by password through NTLM, or as the logged-on user through the system.

#[cfg(unix)]
mod gssapi;
mod ntlm;
mod spnego;
#[cfg(windows)]
mod sspi;
mod standing;

use self::{ntlm::Ntlm, spnego::Spnego, standing::Standings};
use crate::{ErrorKind, Password, Result, Share};

/// One side of one sign-in.
pub(super) trait Provider {
    /// The next token to send, given the server's last; the first call is given none.
    fn step(&mut self, token: &[u8]) -> Result<Vec<u8>>;

    /// Takes the token that came with the server's acceptance, and gives the session key.
    fn finish(&mut self, token: &[u8]) -> Result<Vec<u8>>;

    /// Such as `Kerberos`.
    fn name(&self) -> &'static str;
}

/// Who signs in, on every server that a loader reaches.
pub(crate) struct Account {
    domain: Option<String>,
    user: Option<String>,
    password: Option<Password>,
    /// Whether to encrypt wherever the server can, and not only where it asks.
    pub(super) prefers_encryption: bool,
    pub(super) standings: Standings,
}

impl Account {
    pub(crate) fn new(share: &Share, password: Option<Password>, prefers_encryption: bool) -> Self {
        Self {
            domain: share.domain.clone(),
            user: share.user.clone(),
            password,
            prefers_encryption,
            standings: Standings::default(),
        }
    }

    pub(super) fn is_guest(&self) -> bool {
        self.user.as_ref().is_some_and(|user| user.eq_ignore_ascii_case("guest"))
    }

    pub(super) fn provider(&self, host: &str) -> Result<Box<dyn Provider>> {
        let password = self.password.as_ref().map(|password| password.0.as_str());
        let user = self.user.as_deref();
        match (user, password.or(self.is_guest().then_some(""))) {
            (Some(user), Some(password)) => {
                let ntlm = Ntlm::new(self.domain.as_deref().unwrap_or(""), user, password, host);
                Ok(Box::new(Spnego::new(spnego::NTLM, ntlm)))
            }
            _ => logged_on(user, host).ok_or_else(|| ErrorKind::PasswordNeeded.into()),
        }
    }
}

#[cfg(unix)]
fn logged_on(user: Option<&str>, host: &str) -> Option<Box<dyn Provider>> {
    Some(Box::new(Spnego::new(spnego::KERBEROS, gssapi::Kerberos::new(user, host)?)))
}

#[cfg(windows)]
fn logged_on(user: Option<&str>, host: &str) -> Option<Box<dyn Provider>> {
    let is_own =
        |user: &str| std::env::var("USERNAME").is_ok_and(|own| own.eq_ignore_ascii_case(user));
    user.is_none_or(is_own).then_some(())?;
    Some(Box::new(sspi::Negotiate::new(host)?))
}
