//! Shares' passwords, in the operating system's keychain. Every call may block.

use briefcase_loader::Location;
use keyring::Entry;

const SERVICE: &str = "Briefcase";

/// The password that is kept for the share that holds `place`.
pub fn password(place: &Location) -> Option<String> {
    Entry::new(SERVICE, &account(place)?).ok()?.get_password().ok()
}

pub(super) fn keep(place: &Location, password: &str) -> keyring::Result<()> {
    account(place).map_or(Ok(()), |account| Entry::new(SERVICE, &account)?.set_password(password))
}

/// With no keychain or no such password, there is nothing to erase.
pub(super) fn erase(place: &Location) -> keyring::Result<()> {
    let entry = account(place).and_then(|account| Entry::new(SERVICE, &account).ok());
    match entry.map(|entry| entry.delete_credential()) {
        None | Some(Err(keyring::Error::NoEntry)) => Ok(()),
        Some(result) => result,
    }
}

/// One for each user of each share. It is stored, so it must not change between releases.
fn account(place: &Location) -> Option<String> {
    let Location::Smb(it) = place else { return None };
    let domain = it.domain.as_ref().map(|domain| format!("{domain};")).unwrap_or_default();
    let user = it.user.as_ref()?;
    Some(format!("smb://{domain}{user}@{}:{}/{}", it.host, it.port, it.share).to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_folders_of_a_share_have_one_password() {
        let of = |text| account(&Location::parse(text).unwrap());
        assert_eq!(
            of("smb://FIRM;Ann@files/Matters/Acme").unwrap(),
            "smb://firm;ann@files:445/matters"
        );
        assert_eq!(of("smb://ann@files/m/Acme"), of("smb://ann@FILES:445/m/Bolt"));
        assert_ne!(of("smb://ann@files/m"), of("smb://ann@files:446/m"));
        assert_eq!([of("smb://files/m"), of("Acme")], [None, None]);
    }
}
