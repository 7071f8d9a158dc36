//! Joins the modules of `web/map` to one script, so that building needs no bundler.
//!
//! The modules share one scope, so the names at their top level must differ, and an import takes one line and cannot rename.

macro_rules! modules {
    ($($name:ident)*) => {
        [$(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/web/map/", stringify!($name), ".js"))),*]
    };
}

/// The code that unpacks [`map`] and calls its `startPage`.
pub(super) fn loader() -> String {
    joined(&modules!(unpack loader))
}

pub(super) fn map() -> String {
    joined(&modules!(
        appearance archive camera card cells color device dom finder frames gestures graph keys labels legend marks
        mount overlay page panels points renderer scene search shaders snapshot state strokes styles unpack view
    ))
}

/// Without imports, indentation and lines that are comments.
fn joined(modules: &[&str]) -> String {
    let (mut script, mut is_comment) = (String::new(), false);
    for line in modules.iter().flat_map(|module| module.lines()).map(str::trim) {
        if is_comment || line == "/**" {
            is_comment = line != "*/";
            continue;
        }
        let is_one_comment = line.starts_with("/**") && line.find("*/") == Some(line.len() - 2);
        if !(line.is_empty() || is_one_comment || line.starts_with("//") || line.starts_with("import ")) {
            script.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]);
        }
    }
    script
}
