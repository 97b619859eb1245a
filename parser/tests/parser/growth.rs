//! Memory grows in step with the document.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use crate::numbering::{clauses, in_list};
use crate::support::*;

thread_local! {
    /// The bytes that this thread holds, and the most that it has held.
    static HELD: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(change: isize) {
    let (now, peak) = HELD.get();
    HELD.set((now + change, peak.max(now + change)));
}

// SAFETY: every call goes to the system's allocator unchanged, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller's promises are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: `pointer` came from `System` with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// What `work` gives, and the most bytes that it held at once.
pub fn peak_memory<T>(work: impl FnOnce() -> T) -> (T, usize) {
    HELD.set((0, 0));
    let result = work();
    (result, HELD.get().1 as usize)
}

/// Makes a file of so many pieces.
type Shape = fn(usize) -> Vec<u8>;

#[test]
fn eight_times_the_text_takes_about_eight_times_the_memory() {
    const CLAUSE: &str = "The Buyer shall pay the Price to the Seller.";
    let shapes: [(&str, Shape); 8] = [
        ("clauses.docx", |n| {
            Docx::new(&p_with(&in_list(1, 1), CLAUSE).repeat(n))
                .part("numbering", &clauses())
                .bytes()
        }),
        ("deletions.docx", |n| {
            Docx::new(&format!("<p>{}</p>", (r("a") + "<del><r><t>b</t></r></del>").repeat(n)))
                .bytes()
        }),
        ("a.odt", |n| crate::odt::odt("", &format!("<text:p>{CLAUSE}</text:p>").repeat(n))),
        ("notes.rtf", |n| format!(r"{{\rtf1 {}}}", r"a{\footnote b}".repeat(n)).into()),
        ("unclosed.htm", |n| format!("<ol><li><b>{CLAUSE}").repeat(n).into()),
        ("a.md", |n| format!("1. {CLAUSE}\n").repeat(n).into()),
        ("ever-deeper.txt", |n| "(a) these:\n(i) those:\n(1) others:\n".repeat(n).into()),
        ("one-line.txt", |n| {
            let clause = |n: usize| format!("{}.{} {CLAUSE} ", n / 50 + 1, n % 50 + 1);
            (0..n).map(clause).collect::<String>().into()
        }),
    ];
    for (name, shape) in shapes {
        let [small, large] =
            [shape(500), shape(4000)].map(|file| peak_memory(|| read(name, &file)).1);
        assert!(large <= small * 10, "{name}: {small} bytes, then {large}");
    }
}
