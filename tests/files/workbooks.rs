//! Excel's workbooks.

use springfield::io::{self, ReadOptions};

use crate::{assert_fails, assert_refused, binary, cells, edges, ids, notes, open};

fn book(options: ReadOptions) -> springfield::Result<io::Loaded> {
    io::read(binary("book.xlsx"), &options)
}

#[test]
fn a_sheet_as_people_keep_it() {
    let loaded = open("book.xlsx");
    assert_eq!(edges(&loaded.graph), "1>2:0.5 1>3:2 2>3:0.0000001");
    assert_eq!(cells(loaded.graph.edge_column("Opened")), ["2024-03-01", "2024-03-01 08:15:00", ""]);
    assert_eq!(cells(loaded.graph.edge_column("Toll")), ["true", "false", ""]);
    assert_eq!(cells(loaded.graph.edge_column("Remark")), ["two\n\"lines\"", "", "'=x"]);
    assert_eq!(cells(loaded.graph.column("Label")), ["Lucca", "Rome, Italy", "#Pisa"]);
    for note in ["the sheet \"Roads\"", "1 row above the table", "2 cells beside", "1 cell with an error", "\"Nodes\""]
    {
        assert!(notes(&loaded).contains(note), "{note}: {}", notes(&loaded));
    }
}

#[test]
fn sheets_are_chosen_by_name_or_position() {
    for sheet in ["bare", "4"] {
        // The nodes of the other sheet are not those of this one.
        let loaded = book(ReadOptions::default().sheet(sheet)).unwrap();
        assert_eq!(edges(&loaded.graph), "10>20 20>30 30>10");
        assert!(notes(&loaded).contains("\"Nodes\" is left out"), "{}", notes(&loaded));
    }
    assert_fails(book(ReadOptions::default().sheet("Bare").nodes_sheet("Nodes")), "no id is in the graph");
    assert_fails(book(ReadOptions::default().sheet("Links")), r#"the sheets are ["About", "Nodes", "Roads""#);
    assert_eq!(ids(&book(ReadOptions::default().nodes(binary("book.xlsx"))).unwrap().graph), ["3", "1", "2"]);
    let graph = crate::try_read("1 2\n", &ReadOptions::default().nodes(binary("book.xlsx"))).unwrap().graph;
    assert_eq!(ids(&graph), ["3", "1", "2"]);
}

#[test]
fn a_formula_is_its_saved_value() {
    let options = ReadOptions::default().sheet("Formulas");
    assert_eq!(edges(&io::read(binary("computed.xlsx"), &options).unwrap().graph), "1>2 2>3");
    for expected in [r#"sheet "Formulas", row 4: the row "2" has no target"#, "no value was saved for 1 formula"] {
        assert_fails(book(options.clone()), expected);
    }
}

#[test]
fn other_workbooks_are_named() {
    assert_refused(b"\xd0\xcf\x11\xe0\xa1\xb1", "save it as plain .xlsx");
    assert_refused(b"PK\x03\x04mimetypeapplication/vnd.oasis.opendocument.spreadsheet", "save it as .xlsx");
}
