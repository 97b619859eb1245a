//! Plain text.

use briefcase_document::Format;

use crate::support::*;

const WRAPPED: &str = "\
1.1 The Seller shall deliver the goods to the Buyer under clause
    4.2 and shall bear the risk of loss until the goods have been
    accepted. The Seller's indemnity survives, and that same indem-
    nity extends to the costs of any dispute with a carrier or a non-
    party.
1.2 The Buyer shall pay.
";

#[test]
fn every_encoding_and_line_end_reads_alike() {
    for end in ["\n", "\r\n", "\r", "\r\r\n"] {
        let text = format!("The “Fee” is £5.{end}Café{end}");
        let wide =
            |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        let marked = format!("\u{feff}{text}");
        let files: [Vec<u8>; 7] = [
            text.clone().into(),
            marked.clone().into(),
            wide(&marked, u16::to_le_bytes),
            wide(&marked, u16::to_be_bytes),
            wide(&text, u16::to_le_bytes),
            wide(&text, u16::to_be_bytes),
            encoding_rs::WINDOWS_1252.encode(&text).0.into(),
        ];
        for file in files {
            assert_eq!(lines(&read("a.txt", file)), ["The “Fee” is £5.", "Café"], "{end:?}");
        }
    }
}

#[test]
fn wrapped_lines_are_joined() {
    let first = "1.1 The Seller shall deliver the goods to the Buyer under clause 4.2 and shall bear \
        the risk of loss until the goods have been accepted. The Seller's indemnity survives, and \
        that same indemnity extends to the costs of any dispute with a carrier or a non-party.";
    for end in ["\n", "\r\n", "\r"] {
        assert_eq!(
            lines(&read("a.txt", WRAPPED.replace('\n', end))),
            [first, "1.2 The Buyer shall pay."]
        );
    }
}

#[test]
fn short_lines_stay_apart() {
    let address = ["Acme Ltd", "1 High Street", "Leeds"];
    assert_eq!(lines(&read("a.txt", address.join("\n"))), address);
}

#[test]
fn a_page_break_splits_no_sentence_and_loses_nothing() {
    let (start, running) = ("The Buyer may end this on any change of", "Confidential Draft");
    let text =
        format!("{running}\n\n{start}\n\n- 7 -\n<PAGE>\n\n{running}\n\ncontrol.\n\n{running}\n");
    let whole = format!("{start} control.");
    assert_eq!(lines(&read("a.txt", text)), [running, &whole, "- 7 -", "<PAGE>", running, running]);
}

#[test]
fn memos_and_filings_are_text() {
    for text in ["From: A\nTo: B\nSubject: Price\n\nPay.", "<PAGE>\n<TABLE>\nFee  5\n</TABLE>", ""]
    {
        assert_eq!(read("a.txt", text).format(), Format::Text);
    }
}
