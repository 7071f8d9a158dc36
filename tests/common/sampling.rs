//! Tests of many slow cases take some of them, unless the long tests run too.

/// Whether to check a case: always if it `is_quick`, and otherwise only with `--include-ignored`, as in `.ci/full`.
pub fn takes_case(is_quick: bool) -> bool {
    is_quick || std::env::args().any(|argument| argument == "--include-ignored")
}
