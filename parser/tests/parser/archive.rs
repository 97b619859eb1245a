//! ZIP archives, and telling one kind of file from another.

use briefcase_parser::{ErrorKind, refuse_by_name};

use crate::support::*;

#[test]
fn members_become_attachments_with_their_own_citations() {
    let inner = zip(&[("b.txt", "2. Inner")]);
    let members = [
        ("deal/", Vec::new()),
        ("deal/a.docx", Docx::new(&p("7. Outer")).bytes()),
        ("deal/~$a.docx", b"owner".to_vec()),
        ("logo.png", b"\x89PNG".to_vec()),
        ("more.zip", inner),
    ];
    let document = read("bundle.zip", zip(&members));
    assert_eq!(marked(&document), ["deal/a.docx: 7. Outer", "more.zip/b.txt: 2. Inner"]);
    assert_eq!(document.paragraph(1).unwrap().citation().as_deref(), Some("2"));
    assert_eq!(warnings(&document), [""; 0]);
}

#[test]
fn a_member_that_cannot_be_read_is_named() {
    let document = read("a.zip", zip(&[("a.txt", "Text"), ("b.docx", "")]));
    assert_eq!(
        (lines(&document), warnings(&document)),
        (vec!["Text"], vec!["b.docx: the file is empty"])
    );
    assert_eq!(refusal("a.zip", zip(&[("a.png", "")])).1, "the archive holds no documents");
}

#[test]
fn an_encrypted_archive_is_locked() {
    const FLAGS_IN_DIRECTORY: usize = 8;
    let mut file = zip(&[("a.txt", "Text")]);
    let directory = memchr::memmem::find(&file, b"PK\x01\x02").unwrap();
    file[directory + FLAGS_IN_DIRECTORY] |= 1;
    assert_eq!(refusal("a.zip", file), (ErrorKind::Locked, "it needs a password".into()));
}

#[test]
fn what_is_no_document_is_named_for_what_it_is() {
    let picture = "it is a picture, which Briefcase does not read";
    assert_eq!(refusal("scan.docx", b"\xff\xd8\xff\xe0"), (ErrorKind::Unsupported, picture.into()));
    assert_eq!(refuse_by_name("SCAN.JPG").unwrap().reason, picture);
    assert_eq!(refuse_by_name("agreement.final"), None);
    assert_eq!(refusal("a.xyz", [1, 2, 3, 4]).0, ErrorKind::Unsupported);
}
