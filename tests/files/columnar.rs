//! Parquet and Arrow, in and out.

use std::process::Command;
use std::sync::Arc;

use arrow_array::{ArrayRef, Float32Array, Int64Array, RecordBatch, StringArray};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use parquet::file::properties::{WriterProperties, WriterVersion};
use springfield::io::{self, Format, ReadOptions, WriteOptions};
use springfield::scene::{Registry, Scene};
use springfield::{Column, Graph, Table, WeightKind};

use crate::round_trips::any_graph;
use crate::{Folder, assert_fails, binary, cells, edges, for_all, ids, notes, open, read, reported, try_read};

const ROADS: &str = "Rome>Pisa:360 Pisa>Lucca:20.5 Lucca>Rome:0.1";

pub fn parquet_of<const N: usize>(columns: [(&str, ArrayRef); N], properties: WriterProperties) -> Vec<u8> {
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties)).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

fn batch_of(parquet: Vec<u8>) -> RecordBatch {
    let reader = ParquetRecordBatchReaderBuilder::try_new(bytes::Bytes::from(parquet)).unwrap();
    reader.build().unwrap().next().unwrap().unwrap()
}

fn written(graph: &Graph, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    io::write_graph_to(&mut bytes, graph, &WriteOptions::default().format(format)).unwrap();
    bytes
}

#[test]
fn one_table_is_one_graph_whoever_saved_it() {
    let files = std::fs::read_dir(binary("")).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> =
        files.filter(|path| path.file_name().unwrap().to_string_lossy().starts_with("roads-")).collect();
    assert!(files.len() > 14);
    for path in files {
        for loaded in [io::read(&path, &ReadOptions::default()).unwrap(), read(std::fs::read(&path).unwrap())] {
            assert_eq!(edges(&loaded.graph), ROADS, "{path:?}");
            assert_eq!(loaded.graph.weight_kind(), Some(WeightKind::Lengths));
            assert_eq!((loaded.graph.edge_columns().len(), notes(&loaded).as_str()), (0, ""), "{path:?}");
        }
    }
}

#[test]
fn the_options_for_tables_hold() {
    let read = |options: ReadOptions| io::read(binary("roads-zstd.parquet"), &options);
    let reversed = read(ReadOptions::default().source_column("TO").target_column("1").no_weights(true)).unwrap();
    assert_eq!(edges(&reversed.graph), "Pisa>Rome Lucca>Pisa Rome>Lucca");
    assert_eq!(reported(&reversed, "format"), "parquet");
    assert_fails(read(ReadOptions::default().weight("km")), r#"the columns are ["from", "to", "distance"]"#);
    assert_fails(read(ReadOptions::default().header(false)), "`header` does not apply");
    assert_fails(read(ReadOptions::default().sheet("1")), "no workbook");
    let options = ReadOptions::default().source_column("last").target_column("tokens");
    assert_fails(io::read(binary("types.parquet"), &options), "holds lists of numbers; explode it");
    let options = ReadOptions::default().weight("ratio");
    assert_fails(io::read(binary("types.arrow"), &options), r#"row 0 (from 0): "ratio" is "inf""#);
    // Genes have the names of these formats' first bytes.
    assert_eq!(edges(&crate::read("PAR1,ARROW1,2\n").graph), "PAR1>ARROW1:2");
}

#[test]
fn every_type_has_its_cells() {
    let expected = [
        ("signed", ["-9223372036854775808", ""]),
        ("small", ["", "-3"]),
        ("whole", ["1", "2"]),
        ("flag", ["true", ""]),
        ("digits", ["007", "12"]),
        ("kind", ["rail", ""]),
        ("day", ["2024-02-29", "1969-12-31"]),
        ("seen", ["2024-03-01 12:30:05.250", "1960-01-02"]),
        ("zoned", ["2024-03-01 12:30:05.250Z", ""]),
        ("clock", ["12:30:05.250", ""]),
        ("wait", ["90.5", ""]),
        ("price", ["-0.05", "12345678901234567890.10"]),
        ("half", ["0.5", ""]),
        ("large", ["é", ""]),
        ("view", ["longer than twelve bytes", "b"]),
        ("bytes", ["text", "0x00ff"]),
        ("uuid", ["00000000-0000-0000-0000-0000000000ff", ""]),
        ("place_town", ["Pisa", ""]),
        ("place_at_x", ["1", ""]),
        ("tags", [r#"["a","b\""]"#, "[]"]),
        ("ratio", ["", "0.5"]),
        ("last", ["1", "2"]),
    ];
    for name in ["types.parquet", "types.arrow"] {
        let loaded = open(name);
        assert_eq!(edges(&loaded.graph), "18446744073709551615>9007199254740993:0.1 9007199254740993>0:2");
        let found: Vec<_> = loaded.graph.edge_columns().map(|(name, column)| (name, cells(Some(column)))).collect();
        assert_eq!(found, expected.map(|(name, cells)| (name, cells.map(String::from).to_vec())), "{name}");
        for note in [r#""tokens" holds lists of numbers"#, r#""extra" holds nested"#, r#"infinite values of "ratio""#] {
            assert!(notes(&loaded).contains(note), "{}", notes(&loaded));
        }
    }
}

#[test]
fn types_are_written_as_they_were_read() {
    let (old, graph) = (batch_of(std::fs::read(binary("types.parquet")).unwrap()), open("types.arrow").graph);
    let new = batch_of(written(&graph, Format::Parquet));
    let same = "source target weight signed small whole flag digits kind day seen zoned clock wait price last";
    for name in same.split(' ') {
        assert_eq!(new[name].to_data(), old[name].to_data(), "{name}");
    }
}

#[test]
fn ids_keep_their_type_through_a_filter_and_into_a_table_of_nodes() {
    let ends: [[ArrayRef; 2]; 3] = [
        [vec!["1", "2"], vec!["2", "3"]].map(|ids| Arc::new(StringArray::from(ids)) as _),
        [vec![i64::MIN, 2], vec![2, i64::MAX]].map(|ids| Arc::new(Int64Array::from(ids)) as _),
        [vec![1, 2], vec![2, 3]].map(|ids| Arc::new(arrow_array::UInt32Array::from(ids)) as _),
    ];
    for [sources, targets] in ends {
        let graph = read(parquet_of([("src", sources.clone()), ("dst", targets)], Default::default())).graph;
        let graph = graph.filter(&springfield::graph::Filter::LargestComponent).unwrap();
        let (mut nodes, options) = (Vec::new(), WriteOptions::default().format(Format::Parquet));
        io::write_nodes_to(&mut nodes, &graph, &[], &options).unwrap();
        assert_eq!(batch_of(nodes)["id"].slice(0, 2).to_data(), sources.to_data());
    }
}

#[test]
fn ids_of_any_size_give_the_graph_of_their_text() {
    for last in [5, i64::from(u32::MAX), 1 << 32, i64::MAX, -1, i64::MIN] {
        let (sources, targets) = (Int64Array::from(vec![7, 0, 7]), Int64Array::from(vec![0, 3, last]));
        let graph =
            read(parquet_of([("src", Arc::new(sources)), ("dst", Arc::new(targets))], Default::default())).graph;
        let expected = read(format!("src,dst\n7,0\n0,3\n7,{last}\n")).graph;
        assert_eq!((ids(&graph), graph.edges()), (ids(&expected), expected.edges()));
    }
    let ends = [vec![Some(1), Some(2)], vec![Some(2), None]].map(|ids| Arc::new(Int64Array::from(ids)) as ArrayRef);
    let file = parquet_of([("src", ends[0].clone()), ("dst", ends[1].clone())], Default::default());
    crate::assert_refused(file, r#"row 1 (from 0): the row has no target in "dst""#);
}

#[test]
fn cells_from_text_get_the_narrowest_type() {
    let text = "source,target,count,long,longer,share,zip\n1,2,-3,18446744073709551615,18446744073709551616,0.1,01\n";
    let batch = batch_of(written(&read(text).graph, Format::Parquet));
    let types: Vec<_> = batch.columns().iter().map(|column| column.data_type().to_string()).collect();
    assert_eq!(types, ["Int64", "Int64", "Int64", "UInt64", "Utf8", "Float64", "Utf8"]);
}

#[test]
fn any_graph_comes_back_with_its_edges_and_its_direction() {
    let formats = proptest::sample::select(vec![Format::Parquet, Format::Arrow, Format::ArrowStream]);
    for_all(60, (any_graph(), formats), |(graph, format)| {
        if graph.index_of("").is_none() {
            let back = read(written(&graph, format));
            assert_eq!((edges(&back.graph), back.summary.format), (edges(&graph), Some(format)));
            assert!(graph.edge_count() == 0 || back.graph.weight_kind() == graph.weight_kind());
            assert!(!back.summary.direction_assumed);
        }
    });
}

#[test]
fn node_tables_and_positions() {
    for name in ["towns.parquet", "towns.feather", "towns.xlsx"] {
        let graph = io::read(binary("roads-polars.arrow"), &ReadOptions::default().nodes(binary(name))).unwrap().graph;
        assert_eq!(ids(&graph), ["Lucca", "Rome", "Pisa", "Elba"], "{name}");
        assert_eq!((cells(graph.column("people"))[1].as_str(), graph.columns().len()), ("2750", 2));
        let table = Table::new([("coast", graph.column("coast").unwrap().clone())]).unwrap();
        assert_eq!(table.to_arrow().unwrap()["coast"].data_type().to_string(), "Boolean");
    }
    // pandas does not store an index that counts.
    let graph = try_read("10 30\n", &ReadOptions::default().nodes(binary("range.parquet"))).unwrap().graph;
    assert_eq!((ids(&graph).concat(), cells(graph.column("kind")).concat()), ("102030".into(), "abc".into()));

    let (folder, axis) =
        (Folder::new(), |name: &str, values: [f32; 3]| (name.to_owned(), Column::from_numbers(values)));
    let axes = [axis("x", [0.1, 2.0, 3.0]), axis("y", [4.0, 5.0, 6.0])];
    for name in ["at.parquet", "at.arrow.zst"] {
        io::write_nodes(folder.path(name), &graph, &axes, &WriteOptions::default()).unwrap();
        let positions = io::read_positions(folder.path(name), &read("30 10\n").graph, &ReadOptions::default()).unwrap();
        assert_eq!((positions.points, positions.unknown), (vec![[0.1, 4.0, 0.0], [3.0, 6.0, 0.0]], 1));
    }
}

#[test]
fn a_folder_of_parts_is_one_table() {
    let graph = open("parts").graph;
    assert_eq!(edges(&graph), "1>2 2>3 3>1");
    assert_eq!(cells(graph.edge_column("note")), ["", "late", ""]);
    assert_eq!(cells(graph.edge_column("city")), ["San José", "San José", ""]);
    assert_eq!(graph.edge_column("year").unwrap().number(2), Some(2024.0));

    let folder = Folder::new();
    let read = || io::read(folder.path(""), &ReadOptions::default());
    folder.file("edges.csv", "a,b\n");
    assert_fails(read(), "no Parquet or Arrow files");
    for name in ["roads-zstd.parquet", "towns.parquet"] {
        std::fs::copy(binary(name), folder.path(name)).unwrap();
    }
    assert_fails(read(), "have different columns");
    folder.file("part.parquet", "");
    assert_fails(read(), "part.parquet: the file is damaged");
}

#[test]
fn a_long_row_group_is_read_in_runs_of_pages() {
    const ROWS: i64 = 300_000;
    let weight = |row: i64| (row % 100_000 != 99_999).then_some((row % 7) as f32);
    let columns: [(_, ArrayRef); 3] = [
        ("source", Arc::new(Int64Array::from_iter_values(0..ROWS))),
        ("target", Arc::new(Int64Array::from_iter_values((0..ROWS).map(|row| row / 1000)))),
        ("weight", Arc::new(Float32Array::from_iter((0..ROWS).map(weight)))),
    ];
    let properties = WriterProperties::builder().set_dictionary_page_size_limit(20_000).build();
    let graph = read(parquet_of(columns, properties)).graph;
    assert_eq!(graph.edge_count(), ROWS as usize);
    for (row, (&ends, &found)) in (0..).zip(graph.edges().iter().zip(graph.weights().unwrap())) {
        assert!(ends == [row as u32, row as u32 / 1000] && found == weight(row).unwrap_or(1.0), "row {row}");
    }
}

#[test]
fn a_picture_reads_only_the_columns_that_it_shows() {
    let numbers = |values: [i64; 2]| Arc::new(Int64Array::from(values.to_vec())) as ArrayRef;
    let columns = [
        ("source", numbers([1, 2])),
        ("target", numbers([2, 3])),
        ("shown", numbers([5, 6])),
        ("other", numbers([7, 8])),
    ];
    let mut file =
        parquet_of(columns, WriterProperties::builder().set_writer_version(WriterVersion::PARQUET_2_0).build());
    let footer = ParquetRecordBatchReaderBuilder::try_new(bytes::Bytes::from(file.clone())).unwrap();
    let (start, length) = footer.metadata().row_group(0).column(3).byte_range();
    file[start as usize..][..length as usize].fill(0xff);
    let folder = Folder::new();
    folder.file("edges.parquet", file);
    let nodes = folder.file("nodes.csv", "id,x,y\n1,0,0\n2,1,0\n3,0,1\n");
    let run = |output: &str| {
        let output = output.replace("path: \"", &format!("path: \"{}/", nodes.parent().unwrap().display()));
        let graph = r#"File(path: "edges.parquet", nodes: "nodes.csv")"#;
        let text = format!(r#"Scene(version: 1, graphs: {{"g": {graph}}}, outputs: [{output}])"#);
        Scene::load(folder.file("scene.ron", text), &Registry::default())?.run(|_| {})
    };
    run(r#"Picture(path: "map.svg", edge_color: "shown")"#).unwrap();
    run(r#"Table(path: "nodes.parquet")"#).unwrap();
    for output in
        [r#"Picture(path: "map.svg", edge_size: "other")"#, r#"Picture(path: "map.html")"#, r#"Graph(path: "g.csv")"#]
    {
        assert_fails(run(output), r#"the pages of the column "other" do not fit"#);
    }
}

#[test]
fn each_part_of_a_scene_gets_the_column_that_it_names() {
    let (folder, numbers) = (Folder::new(), |values: &[i64]| Arc::new(Int64Array::from(values.to_vec())) as ArrayRef);
    let edges = [("source", [1, 2]), ("target", [2, 3]), ("seats", [5, 6])];
    let nodes = [("id", [1, 2, 3]), ("heft", [4, 5, 6]), ("side", [7, 8, 7])];
    folder.file("edges.parquet", parquet_of(edges.map(|(name, it)| (name, numbers(&it))), Default::default()));
    folder.file("nodes.parquet", parquet_of(nodes.map(|(name, it)| (name, numbers(&it))), Default::default()));
    let run = |options: &str, rest: &str| {
        let graph = format!(r#"File(path: "edges.parquet", nodes: "nodes.parquet", {options})"#);
        let scene = folder.file("scene.ron", format!(r#"Scene(graphs: {{"g": {graph}}}, {rest})"#));
        Scene::load(scene, &Registry::default())?.run(|_| {})
    };
    for options in [r#"weight: "seats""#, r#"weight: "3""#, r#"filters: [Top(count: 1, by: "heft")]"#] {
        run(options, "").unwrap();
    }
    run(r#"filters: [Project(mode: "7")]"#, "").unwrap();
    run("", r#"arrays: {"a": Column(name: "heft")}"#).unwrap();
    run("", r#"jobs: [(run: ForceAtlas2(mass_column: "heft", iterations: 0))]"#).unwrap();
    run("", &format!(r#"outputs: [Summary(path: {:?}, by: "side")]"#, folder.path("sides.csv"))).unwrap();
    assert_fails(run("", r#"arrays: {"a": Column(name: "hefd")}"#), "heft");
}

#[test]
fn record_batches_make_a_table_and_back() {
    let batch = batch_of(std::fs::read(binary("types.parquet")).unwrap());
    let (table, notes) = Table::from_arrow(batch.schema(), vec![batch.slice(0, 1), batch.slice(1, 1)]).unwrap();
    assert_eq!(notes.len(), 2);
    assert_eq!(table.to_arrow().unwrap()["seen"].to_data(), batch["seen"].to_data());
    let graph = Graph::from_tables(&table, None, &ReadOptions::default()).unwrap().graph;
    assert_eq!(edges(&graph), edges(&open("types.parquet").graph));
    assert_fails(Table::from_arrow(batch.schema(), vec![batch.project(&[0]).unwrap()]), "batch 0");
}

#[test]
fn pyarrow_polars_and_pandas_read_what_we_write() {
    let (folder, graph) = (Folder::new(), open("types.parquet").graph);
    let ranks = [("rank".to_owned(), Column::from_numbers([0.5, 0.25, f64::NAN]))];
    for extension in ["parquet", "arrow", "arrows"] {
        io::write_graph(folder.path(&format!("edges.{extension}")), &graph, &WriteOptions::default()).unwrap();
        io::write_nodes(folder.path(&format!("nodes.{extension}")), &graph, &ranks, &WriteOptions::default()).unwrap();
    }
    let script = ["-c", include_str!("read_columnar.py")];
    let output =
        Command::new("python3").args(script).args([folder.path(""), binary("types.parquet")]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
