//! Two modes, projections, conditions, the top of a column, and neighbourhoods that have a direction.

use springfield::graph::Filter;
use springfield::io::{self, ReadOptions};
use springfield::{Column, Graph, Result, Table};

use crate::{Folder, assert_fails, cells, edges, ids, read};

const PAPERS: &str = "author,paper,year\n1,1,2019\n2,1,2019\n1,2,2021\n2,2,2021\n3,2,2021\n3,2,2021\n4,3,2022\n";

fn two_mode() -> ReadOptions {
    ReadOptions::default().two_mode(true)
}

fn load(text: &str, options: &ReadOptions) -> Result<Graph> {
    Ok(io::read_from(text.as_bytes(), "test", options)?.graph)
}

fn filtered(graph: &Graph, filters: &str) -> Result<Graph> {
    let filters: Vec<Filter> = ron::from_str(&format!("#![enable(implicit_some)] [{filters}]")).unwrap();
    filters.iter().try_fold(graph.clone(), |graph, filter| graph.filter(filter))
}

#[test]
fn two_modes_get_prefixes_only_if_they_share_an_id() {
    let graph = load(PAPERS, &two_mode().merge_edges(true)).unwrap();
    assert_eq!(ids(&graph).join(" "), "author-1 author-2 author-3 author-4 paper-1 paper-2 paper-3");
    assert_eq!(cells(graph.column("mode")).join(" "), "author author author author paper paper paper");
    assert_eq!(cells(graph.column("mode_id")).concat(), "1234123");
    // (1, 2) is not the reverse of (2, 1).
    assert_eq!((graph.edge_count(), graph.is_directed()), (6, false));
    assert!(load(PAPERS, &two_mode().directed(true)).unwrap().is_directed());

    for (text, expected, modes) in [
        ("person,event\nann,gala\nbob,gala\n", "ann bob gala", "person person event"),
        ("1 2\n2 1\n", "source-1 source-2 target-1 target-2", "source source target target"),
        ("% bip\n1 1\n", "left-1 right-1", "left right"),
        (
            r#"{"nodes":[{"id":"a","bipartite":0},{"id":"b","bipartite":1}],"links":[{"source":"b","target":"a"}]}"#,
            "a b",
            "0 1",
        ),
        ("digraph { a -> x; b -> x }", "a x b", "source target source"),
    ] {
        let graph = load(text, &two_mode()).unwrap();
        assert_eq!([ids(&graph).join(" "), cells(graph.column("mode")).join(" ")], [expected, modes]);
    }
    assert_fails(load("digraph { a -> b -> c }", &two_mode()), "\"b\" is at both ends");

    let table = Table::new([("user", Column::from_integers([1, 2])), ("film", Column::from_integers([2, 2]))]).unwrap();
    assert_eq!(ids(&Graph::from_tables(&table, None, &two_mode()).unwrap().graph), ["user-1", "user-2", "film-2"]);
}

#[test]
fn a_projection_has_the_ids_and_the_columns_of_its_side() {
    let graph = load(PAPERS, &two_mode()).unwrap();
    for (filters, nodes, expected) in [
        (r#"Project(mode: "author")"#, "1234", "1-2:2 1-3:1 2-3:1"),
        (r#"Project(mode: "Paper")"#, "123", "1-2:2"),
        (r#"Project(mode: "author", max_members: 2)"#, "1234", "1-2:1"),
        (r#"Compare(column: "year", is: Above, value: 2019), Project(mode: "author")"#, "1234", "1-2:1 1-3:1 2-3:1"),
        (r#"Compare(column: "year", is: Above, value: 2030), Project(mode: "author")"#, "1234", ""),
    ] {
        let side = filtered(&graph, filters).unwrap();
        assert_eq!((&*ids(&side).concat(), &*edges(&side), side.columns().len()), (nodes, expected, 0), "{filters}");
    }
    assert_fails(filtered(&graph, r#"Project(mode: "autor")"#), r#"choose "author" or "paper""#);
    assert_fails(filtered(&graph, r#"Project(mode: "year")"#), "`source_column`");
    assert_fails(filtered(&read(PAPERS).graph, r#"Project(mode: "author")"#), "`two_mode: true`");
    // An id that only looks as if it had a prefix keeps it.
    let graph = load("author,paper\nauthor-1,x\n", &two_mode()).unwrap();
    assert_eq!(ids(&filtered(&graph, r#"Project(mode: "author")"#).unwrap()), ["author-1"]);
}

#[test]
fn a_table_of_nodes_joins_the_mode_that_it_is_about() {
    let folder = Folder::new();
    let with = |name: &str, table: &str, options: ReadOptions| load(PAPERS, &options.nodes(folder.file(name, table)));
    for graph in [
        with("a.csv", "author_id,age\n1,30\n2,50\n5,70\n", two_mode()),
        with("authors.csv", "id,age\n1,30\n2,50\n5,70\n", two_mode()),
        with("b.csv", "id,age\n1,30\n2,50\n5,70\n", two_mode().nodes_are("author")),
        with("c.csv", "id,age\nauthor-1,30\nauthor-2,50\nauthor-5,70\n", two_mode()),
    ] {
        // The papers have no age, and stay.
        let filters = r#"Compare(column: "age", is: AtLeast, value: 30), Project(mode: "author")"#;
        let side = filtered(&graph.unwrap(), filters).unwrap();
        assert_eq!([ids(&side).concat(), cells(side.column("age")).concat(), edges(&side)], ["125", "305070", "1-2:2"]);
    }
    assert_fails(with("d.csv", "id,age\n1,30\n", two_mode()), r#"`nodes_are: "author"` or `nodes_are: "paper"`"#);
    // Without a header, the first row is a node too.
    let options = two_mode().nodes(folder.file("users.csv", "ann,30\nbob,50\n"));
    let graph = load("user,page\nann,bob\nbob,ann\n", &options.header(true)).unwrap();
    assert_eq!(cells(graph.column("column 2")), ["30", "50", "", ""]);
    let graph = with("papers.csv", "id,mode\n1,talk\n", two_mode()).unwrap();
    assert_eq!([&cells(graph.column("mode"))[0], &cells(graph.column("mode_2"))[0]], ["paper", "talk"]);
}

#[test]
fn a_projection_that_is_too_large_names_its_hub_and_the_way_out() {
    let with_hub = |authors: u32| {
        let rows: String = (0..authors).map(|author| format!("a{author},atlas\n")).collect();
        load(&format!("author,paper\na0,note\na1,note\n{rows}"), &two_mode()).unwrap()
    };
    let graph = with_hub(5_000);
    let error = filtered(&graph, r#"Project(mode: "author")"#).unwrap_err().to_string();
    for part in
        ["paper \"atlas\" has 5000 members", "12497500 of the 12497501", "`max_members: 1000`", "`max_members: 5000`"]
    {
        assert!(error.contains(part), "{error}");
    }
    assert_eq!(edges(&filtered(&graph, r#"Project(mode: "author", max_members: 1000)"#).unwrap()), "a0-a1:1");
    // No option lets it take all memory.
    let error = filtered(&with_hub(30_000), r#"Project(mode: "author", max_members: 99999)"#).unwrap_err().to_string();
    assert!(error.contains("too large") && !error.contains("all the same"), "{error}");
}

#[test]
fn conditions_compare_numbers_and_dates_and_find_missing_values() {
    let table = "source,target,weight,year,day,tweet,kind\n\
        a,b,0.1,9,2019-12-31,1234567890123456788,x\n\
        b,c,2,10,2020-06-01T08:00,1234567890123456789,\n\
        c,d,3,n/a,2020-12-31,,y\n\
        d,e,3,2020.5,,1,x\n";
    let graph = read(table).graph;
    let sources = |filter: &str| {
        let graph = filtered(&graph, filter).unwrap();
        graph.edges().iter().map(|ends| graph.id(ends[0])).collect::<String>()
    };
    for (column, is, value, expected) in [
        ("year", "AtLeast", "10", "bd"),
        ("year", "Above", "10", "d"),
        ("year", "Below", "2020.5", "ab"),
        ("weight", "AtMost", "0.1", "a"),
        ("tweet", "Above", "1234567890123456788", "b"),
        ("day", "AtMost", "2020", "abc"),
        ("day", "AtLeast", r#""2020-06-02""#, "c"),
        ("day", "Above", r#""2020-06-01 07:30""#, "bc"),
    ] {
        assert_eq!(
            sources(&format!("Compare(column: {column:?}, is: {is}, value: {value})")),
            expected,
            "{column} {is}"
        );
    }
    for (filter, expected) in [
        (r#"Except(column: "kind", values: [""])"#, "acd"),
        (r#"Except(column: "kind", values: ["x"])"#, "bc"),
        (r#"Except(column: "id", values: ["b", "e"])"#, "c"),
        (r#"Top(count: 1, by: "weight")"#, "c"),
        (r#"Top(count: 9, by: "year")"#, "abd"),
        (r#"Top(count: 1, by: "day")"#, "c"),
        ("Top(count: 2)", "b"),
        ("Top(count: 0)", ""),
    ] {
        assert_eq!(sources(filter), expected, "{filter}");
    }
    assert_fails(filtered(&graph, r#"Compare(column: "kind", is: Above, value: 1)"#), "holds text such as \"x\"");
    assert_fails(filtered(&graph, r#"Compare(column: "year", is: Above, value: "new")"#), "\"new\" is none");
    assert_fails(filtered(&graph, r#"Compare(column: "day", is: Above, value: "1/6/20")"#), "holds dates");
    assert_fails(filtered(&graph, r#"Top(count: 1, by: "Year")"#), "did you mean \"year\"?");
}

#[test]
fn a_neighbourhood_follows_or_opposes_direction_and_has_its_hops() {
    let graph = read("from,to\na,b\nb,c\nc,d\nx,c\nb,y\n").graph;
    for (filter, nodes, hops) in
        [("Downstream", "cd", "01"), ("Upstream", "abcx", "2101"), ("Neighborhood", "abcdxy", "210112")]
    {
        let part = filtered(&graph, &format!(r#"{filter}(node: "c", hops: 4000000000)"#)).unwrap();
        assert_eq!([ids(&part).concat(), cells(part.column("around")).concat()], [nodes, hops], "{filter}");
    }
    assert_eq!(filtered(&graph.to_undirected().unwrap(), r#"Downstream(node: "d", hops: 1)"#).unwrap().node_count(), 2);
}
