//! Vectors from arrays and tables, and the nodes that go with them.

use std::io::{Cursor, Write};
use std::sync::Arc;

use arrow_array::types::Float32Type;
use arrow_array::{ArrayRef, Int64Array, ListArray, StringArray};
use springfield::io::{self, ReadOptions, Vectors};
use springfield::scene::{Event, Registry, Scene};

use crate::columnar::parquet_of;
use crate::formats::npy;
use crate::{Folder, assert_fails, binary, cells, ids};

const POINTS: [f32; 12] = [0.5, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.25, 9.0, 10.0, 11.0];
const PLAIN: &str = "0.5,1,2\n3,4,5\n6,7,8.25\n9,10,11\n";

fn of_bytes(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> springfield::Result<Vectors> {
    io::read_vectors(Folder::new().file("vectors", bytes), options, false)
}

/// The nodes as `ids name=cells name=cells`.
#[track_caller]
fn nodes(vectors: springfield::Result<Vectors>) -> String {
    let vectors = vectors.unwrap();
    assert_eq!((&vectors.values[..], vectors.dimensions), (&POINTS[..], 3));
    let columns = vectors.nodes.columns().map(|(name, column)| format!(" {name}={}", cells(Some(column)).join(",")));
    ids(&vectors.nodes).join(",") + &columns.collect::<String>()
}

#[test]
fn binary_files() {
    for (name, expected) in [
        ("half.npy", "0,1,2,3"),
        ("columns.npy", "0,1,2,3"),
        ("sparse.npz", "0,1,2,3"),
        ("arrays.npz", "0,1,2,3 y=1,0,1,2"),
        ("lists.parquet", "40,30,20,10"),
        ("fixed.parquet", "0,1,2,3 label=a,b,a,c"),
        ("fixed.arrow", "0,1,2,3 label=a,b,a,c"),
        ("wide.parquet", "w,x,y,z target=1,0,1,2"),
        ("wide.xlsx", "w,x,y,z target=1,0,1,2"),
    ] {
        assert_eq!(
            nodes(io::read_vectors(binary(&format!("points-{name}")), &ReadOptions::default(), false)),
            expected
        );
    }
    let images = npy("<f4", "False", "(4, 1, 3)", bytemuck::cast_slice(&POINTS));
    assert_eq!(nodes(of_bytes(images, &ReadOptions::default())), "0,1,2,3");
    assert_eq!(io::read_npy(binary("points-half.npy")).unwrap().values, POINTS);
}

#[test]
fn text_as_people_save_it() {
    let rows = |header: &str, row: fn(usize, &str) -> String| {
        PLAIN.lines().enumerate().fold(header.to_owned(), |text, (index, line)| text + &row(index, line) + "\n")
    };
    for (text, expected) in [
        (PLAIN.to_owned(), "0,1,2,3"),
        (format!("0,1,2\n{PLAIN}"), "0,1,2,3"),
        (format!("x;y;z\n{}", PLAIN.replace(',', ";").replace('.', ",")), "0,1,2,3"),
        (format!("# saved by numpy\n{}", PLAIN.replace(',', " ")), "0,1,2,3"),
        (rows(",0,1,2\n", |row, line| format!("{row},{line}")), "0,1,2,3"),
        (rows(",a,b,c,y\n", |row, line| format!("{},{line},1", 9 - row)), "0,1,2,3 index=9,8,7,6 y=1,1,1,1"),
        (rows("Id,a,b,c,doc_id\n", |row, line| format!("{},{line},7", row + 1)), "1,2,3,4 doc_id=7,7,7,7"),
        (rows("4 3\n", |row, line| format!("w{row} {}", line.replace(',', " "))), "0,1,2,3 label=w0,w1,w2,w3"),
        (rows("stars,embedding\n", |row, line| format!("{row},\"[{line}]\"")), "0,1,2,3 stars=0,1,2,3"),
    ] {
        assert_eq!(nodes(of_bytes(&text, &ReadOptions::default())), expected, "{text}");
    }
}

#[test]
fn columns_are_named_or_a_note_says_which_were_taken() {
    let text = "e0,e1,e2,year,class\n".to_owned() + &PLAIN.replace('\n', ",1,2\n");
    let notes = of_bytes(&text, &ReadOptions::default()).unwrap().notes;
    assert!(notes[0].contains(r#"4 numeric columns "e0", "e1", "e2", "year", and not "class""#), "{notes:?}");
    let asked = |names: &str| of_bytes(&text, &ReadOptions::default().vector_columns(names.split(',')));
    for names in ["e0,E1,3", "e*", "e0..e2"] {
        assert_eq!(nodes(asked(names)), "0,1,2,3 year=1,1,1,1 class=2,2,2,2");
    }
    assert_fails(asked("f*"), r#"names "f*", but the columns are "e0""#);
    assert_fails(of_bytes("id,name\n1,ann\n", &ReadOptions::default()), "seems to hold vectors");
    assert_fails(crate::try_read(&text, &ReadOptions::default().vector_columns(["e0"])), "`neighbors: 15`");
}

#[test]
fn faults_name_their_row() {
    let column =
        |name| io::read_vectors(binary("faulty-vectors.parquet"), &ReadOptions::default().vector_columns([name]), true);
    assert_fails(column("ragged"), "row 2 (from 0): the vector has 1 value, and the first has 2");
    assert_fails(column("absent"), "row 1 (from 0): there is no vector");
    assert_fails(column("gap"), "row 2 (from 0): value 0 of the vector is missing");
    let plain = ReadOptions::default();
    assert_fails(io::read_vectors(binary("faulty-vectors.parquet"), &plain, true), "could be any of");
    assert_fails(of_bytes("a,b\n1,2\n3,\n", &plain), r#":3: the vector has no value in "b""#);
    assert_fails(of_bytes("a,b\n1,2\n3,4\n5,x\n", &plain), r#":4: "b" has "x""#);
    assert_fails(of_bytes("1,2\n3,4\n5,6,7\n", &plain), ":1: the vector has no value");
    assert_fails(of_bytes("v\n\"[1, 2]\"\n[3]\n", &plain), ":3: the vector has 1 value");
    assert_fails(of_bytes("name,a\nann,1\nbo,2\nTotal,3\n", &plain), ":4: the row is the total");
    assert_fails(of_bytes("a,b\n1,2\n3,4\n5,(6)\n", &plain), r#":4: "b" has "(6)""#);
    let doubles = |values: [f64; 4]| npy("<f8", "False", "(2, 2)", bytemuck::cast_slice(&values));
    for bad in [f64::NAN, 1e300] {
        let file = Folder::new();
        assert_fails(
            io::read_vectors(file.file("v", doubles([1.0, 2.0, 3.0, bad])), &plain, true),
            "row 1 (from 0): value 1",
        );
    }
    assert_fails(of_bytes(npy("<f4", "False", "(0, 3)", &[]), &plain), "no vectors");
    assert_fails(of_bytes(npy("|O", "False", "(2,)", b"pickle"), &plain), "Python objects");
}

#[test]
fn centering_keeps_the_differences_of_far_points() {
    // Enough rows for several blocks, in both orders.
    const ROWS: usize = 140_000;
    let value = |row: usize, column: usize| 1e12 * column as f64 + (row % 4) as f64;
    let by_row: Vec<f64> = (0..2 * ROWS).map(|at| value(at / 2, at % 2)).collect();
    let by_column: Vec<f64> = (0..2 * ROWS).map(|at| value(at % ROWS, at / ROWS)).collect();
    let folder = Folder::new();
    for (order, values) in [("False", by_row), ("True", by_column)] {
        let file = folder.file("far.npy", npy("<f8", order, &format!("({ROWS}, 2)"), bytemuck::cast_slice(&values)));
        let found = io::read_vectors(file, &ReadOptions::default(), true).unwrap().values;
        let differences = found.iter().enumerate().map(|(at, value)| value - found[at % 2] - (at / 2 % 4) as f32);
        assert!(found[1].abs() < 10.0 && differences.map(f32::abs).fold(0.0, f32::max) < 1e-6);
    }
    let text = io::read_vectors(folder.file("far.csv", "1000000001,0\n1000000003,0\n"), &ReadOptions::default(), true);
    let Vectors { values, origin, .. } = text.unwrap();
    assert_eq!((values, origin), (vec![-2.0, 0.0, 0.0, 0.0], Some(vec![1_000_000_003.0, 0.0])));
    assert_eq!(of_bytes(PLAIN, &ReadOptions::default()).unwrap().origin, None);
}

#[test]
fn a_long_column_of_lists_is_read_in_runs_of_pages() {
    let file = |length: fn(usize) -> usize| {
        let row = |row: usize| Some((0..length(row)).map(move |at| Some((row + at) as f32)));
        let lists: ArrayRef = Arc::new(ListArray::from_iter_primitive::<Float32Type, _, _>((0..3000).map(row)));
        let properties = parquet::file::properties::WriterProperties::builder().set_dictionary_enabled(false);
        parquet_of([("v", lists)], properties.set_data_page_size_limit(100_000).build())
    };
    let values = of_bytes(file(|_| 100), &ReadOptions::default()).unwrap().values;
    assert!(
        values.len() == 300_000 && values.iter().enumerate().all(|(at, &value)| value == (at / 100 + at % 100) as f32)
    );
    let ragged = file(|row| 100 + usize::from(row == 2990) - usize::from(row == 700));
    assert_fails(of_bytes(ragged, &ReadOptions::default()), "row 700 (from 0): the vector has 99 values");
}

#[test]
fn a_table_of_nodes_is_joined_by_id_or_row_by_row() {
    let folder = Folder::new();
    let join = |vectors: &str, table: &str| {
        io::read_vectors(binary(vectors), &ReadOptions::default().nodes(folder.file("nodes.csv", table)), false)
    };
    for (table, expected) in [
        ("cat\ndog\nAnkle boot\ncat\n", "0,1,2,3 label=cat,dog,Ankle boot,cat"),
        ("3\n1\n0\n2\n", "0,1,2,3 label=3,1,0,2"),
        ("0\n0\n1\n1\n0\n", "0,1,2,3 label=0,1,1,0"),
        ("animal\ncat\n\"\"\ndog\ncat\n", "0,1,2,3 animal=cat,,dog,cat"),
        ("digit,name\n3,a\n1,b\n0,c\n2,d\n", "0,1,2,3 digit=3,1,0,2 name=a,b,c,d"),
        (",label\n2,a\n0,b\n3,c\n1,d\n", "0,1,2,3 index=2,0,3,1 label=a,b,c,d"),
        ("label,id\na,2\nb,0\nc,3\nd,1\n", "0,1,2,3 label=b,d,a,c"),
        ("id,label\n2.0,a\n0.0,b\n3.0,c\n1.0,d\n", "0,1,2,3 label=b,d,a,c"),
        ("id,label\n2,a\n0,b\n", "0,1,2,3 label=b,,a,"),
        ("id,label\n1,a\n2,b\n3,c\n4,d\n", "1,2,3,4 label=a,b,c,d"),
        ("id\nw\nx\ny\nz\n", "w,x,y,z"),
    ] {
        assert_eq!(nodes(join("points-half.npy", table)), expected, "{table}");
    }
    assert_eq!(nodes(join("points-lists.parquet", "doc,kind\n10,a\n20,b\n99,c\n")), "40,30,20,10 kind=,,b,a");
    assert_eq!(nodes(join("points-lists.parquet", "kind\na\nb\na\nb\n")), "40,30,20,10 kind=a,b,a,b");
    assert_fails(join("points-half.npy", "label\na\nb\na\n"), "it has 3 rows for 4 nodes");
    assert_fails(join("points-half.npy", "a\nb\na\nb\na\n"), "it has 5 rows for 4 nodes");
    assert_fails(join("points-half.npy", "id,a\n1,x\n7,y\n"), r#"ids like "7""#);
    assert_fails(join("points-half.npy", "id,a\n1,x\n1,y\n"), "a second row has the id");
    let options = ReadOptions::default().nodes(binary("labels.npy"));
    assert_eq!(nodes(io::read_vectors(binary("points-half.npy"), &options, false)), "0,1,2,3 label=a,bé,a,c");
    assert_eq!(nodes(io::read_vectors(binary("points-lists.parquet"), &options, false)), "40,30,20,10 label=a,bé,a,c");
    assert_fails(crate::try_read("1 2\n3 4\n", &options), "an array has no ids");
    // It could as well be a header above too few rows.
    let notes = join("points-half.npy", "ant\ncat\ndog\nelk\n").unwrap().notes;
    assert!(notes[0].contains(r#"the first row, "ant", is read as data"#), "{notes:?}");
}

/// The points under a `header`, each in place of the `@` of its row.
fn points(header: &str, rows: [&str; 4], delimiter: &str) -> String {
    let rows = rows.iter().zip(PLAIN.lines()).map(|(row, line)| row.replace('@', &line.replace(',', delimiter)) + "\n");
    header.to_owned() + &rows.collect::<String>()
}

fn joined(vectors: &str, table: &str) -> springfield::Result<Vectors> {
    let folder = Folder::new();
    of_bytes(vectors, &ReadOptions::default().nodes(folder.file("nodes.csv", table)))
}

#[test]
fn a_key_is_named_or_shared_and_is_no_measure() {
    let numbered = points("id,a,b,c\n", ["1,@", "2,@", "3,@", "4,@"], ",");
    assert_eq!(nodes(joined(&numbered, "age,c\n4,w\n3,x\n2,y\n1,z\n")), "1,2,3,4 age=4,3,2,1 c=w,x,y,z");
    let by_node = joined(&numbered, "node,c\n4,w\n3,x\n2,y\n1,z\n").unwrap();
    assert!(by_node.notes.iter().any(|note| note.contains(r#"joined by its column "node""#)));
    assert_eq!(nodes(Ok(by_node)), "1,2,3,4 c=z,y,x,w");
    let documents = points("doc_id,a,b,c\n", ["p,@", "q,@", "r,@", "s,@"], ",");
    assert_eq!(nodes(joined(&documents, "doc_id,n\ns,4\np,1\nt,5\nq,2\n")), "0,1,2,3 doc_id=p,q,r,s n=1,2,,4");
}

#[test]
fn labels_neither_gain_nor_lose_a_row() {
    assert_eq!(nodes(joined(PLAIN, ",kind\n0,a\n1,b\n3,c\n")), "0,1,2,3 kind=a,b,,c");
    assert_fails(joined(PLAIN, "kind\ncat\ncat\ncat\n"), "it has 3 rows for 4 nodes");
    assert_eq!(nodes(joined(PLAIN, "label\na\n\nb\nb\n")), "0,1,2,3 label=a,,b,b");
    assert_eq!(nodes(joined(PLAIN, "#a b\nHi, you\n# c\nHi, all\n")), "0,1,2,3 label=#a b,Hi, you,# c,Hi, all");
}

#[test]
fn an_unfamiliar_header_does_not_stand_in_for_a_missing_label() {
    assert_fails(joined(PLAIN, "animal\ncat\ndog\ncat\n"), r#":1: "animal" looks like a header, above 3 rows for 4"#);
    assert_fails(joined(PLAIN, "word\nthe\nof\nand\n"), "looks like a header");
    let vectors = PLAIN.repeat(250);
    let labels = |first: &str, label: fn(usize) -> String| {
        joined(&vectors, &(1..1000).fold(format!("{first}\n"), |text, row| text + &label(row) + "\n"))
    };
    // These classes repeat only below the sample.
    assert_fails(labels("level2", |row| format!("breed{}", row % 300)), "looks like a header");
    assert_fails(labels("title", |row| format!("Film {row}")), "above 999 rows for 1000 nodes");
    assert!(labels("breed0", |row| format!("breed{}", row % 300)).is_ok());
    assert!(labels("Film 0", |row| format!("Film {row}")).is_ok());
    let named = points("id,a,b,c\n", ["p,@", "q,@", "r,@", "s,@"], ",");
    assert_eq!(nodes(joined(&named, "s,elk\np,cat\nq,cat\nr,ant\n")), "p,q,r,s column 2=cat,cat,ant,elk");
}

#[test]
fn records_words_and_lists_as_text() {
    let records =
        [r#"{"id":"a","n":1,"v":[@]}"#, r#"{"id":"b","v":[@]}"#, r#"{"v":[@],"id":"c"}"#, r#"{"id":"d","v":[@]}"#];
    let (lines, plain) = (points("", records, ", "), ReadOptions::default());
    let scalars = points("n,embedding\n", ["1,\"[np.float32(@)]\""; 4], "), np.float32(");
    for (text, expected) in [
        (format!("[{}]", lines.trim().replace('\n', ",")), "a,b,c,d n=1,,,"),
        (lines, "a,b,c,d n=1,,,"),
        (scalars, "0,1,2,3 n=1,1,1,1"),
        (points("", ["the @", "\" @", "# @", ". . @"], " "), "0,1,2,3 label=the,\",#,. ."),
        (points("4 3\n", ["7 @ ", ", @ ", "% @ ", "id @ "], " "), "0,1,2,3 label=7,,,%,id"),
    ] {
        assert_eq!(nodes(of_bytes(&text, &plain)), expected, "{text}");
    }
    let lists: ArrayRef = Arc::new(StringArray::from_iter_values(points("", ["[@]"; 4], ", ").lines()));
    let counts: ArrayRef = Arc::new(Int64Array::from(vec![1; 4]));
    assert_eq!(
        nodes(of_bytes(parquet_of([("v", lists), ("n", counts)], Default::default()), &plain)),
        "0,1,2,3 n=1,1,1,1"
    );
    assert_fails(of_bytes("embedding,n\nAAAA,1\nBBBB,2\n", &plain), r#""embedding" does not hold lists"#);
    assert_fails(of_bytes("a 3 2\nb 1 2 3\n", &plain), ":2: the line is not a word and 2 numbers");
    assert_fails(of_bytes("[1, 2, 3]\n[4, 5, 6]\n", &plain), "this is JSON, but not a record");
    assert_fails(io::read_vectors(Folder::new().file("g.gml", "graph [ ]"), &plain, false), "the format gml");
}

#[test]
fn wide_sparse_vectors_are_refused_with_a_remedy() {
    let integers = |values: &[i64]| npy("<i8", "False", &format!("({},)", values.len()), bytemuck::cast_slice(values));
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in [
        ("format.npy", npy("|S3", "False", "()", b"coo")),
        ("shape.npy", integers(&[10_000, 100_000])),
        ("row.npy", integers(&[0])),
        ("col.npy", integers(&[0])),
        ("data.npy", integers(&[1])),
    ] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(&bytes).unwrap();
    }
    assert_fails(of_bytes(archive.finish().unwrap().into_inner(), &ReadOptions::default()), "TruncatedSVD");
}

#[test]
fn an_end_of_the_edges_is_not_advised_as_their_weight() {
    let ends = || Arc::new(Int64Array::from(vec![1, 2])) as ArrayRef;
    let (folder, mut notes) = (Folder::new(), None);
    folder.file("edges.parquet", parquet_of([("source", ends()), ("target", ends())], Default::default()));
    let out = folder.file("nodes.csv", "id,x,y\n1,0,0\n2,1,0\n").with_file_name("out.csv");
    let graph = r#"File(path: "edges.parquet", nodes: "nodes.csv")"#;
    let text = format!(r#"Scene(version: 1, graphs: {{"g": {graph}}}, outputs: [Table(path: {out:?})])"#);
    let scene = Scene::load(folder.file("scene.ron", text), &Registry::default()).unwrap();
    let ran = scene.run(|event| {
        if let Event::Loaded { summary: Some(summary), .. } = event {
            notes = Some(summary.notes.clone());
        }
    });
    ran.unwrap();
    assert!(!notes.unwrap().iter().any(|note| note.contains("weight")));
}
