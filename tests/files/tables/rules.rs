//! The rules for the header and the ends.

use springfield::io::ReadOptions;

use crate::{Folder, assert_refused, cells, edges, ids, read, try_read};

/// `/` separates lines.
#[track_caller]
fn assert_edges(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let loaded = try_read(text.replace(" / ", "\n"), &ReadOptions::default());
        assert_eq!(
            loaded.map(|loaded| edges(&loaded.graph)).map_err(|error| error.to_string()),
            Ok((*expected).into()),
            "{text}"
        );
    }
}

#[test]
fn a_first_row_that_is_unlike_the_rest_is_a_header() {
    assert_edges(&[
        ("id_1,id_2 / 1,2", "1>2"),
        ("Gene A,Gene B / TP53,MDM2", "TP53>MDM2"),
        ("\"V1\",\"V2\" / \"a\",\"b\" / \"b\",\"c\"", "a>b b>c"),
        ("V1,V2 / s01,s02", "s01>s02"),
        ("\"\",\"X1\",\"X2\" / \"1\",\"a\",\"b\"", "a>b"),
        ("0,1 / ann,bob / bob,cy", "ann>bob bob>cy"),
        (",0,1 / 0,5,6 / 1,6,7 / 2,7,5", "5>6 6>7 7>5"),
        ("package,depends_on / app,lib / app,util / lib,util", "app>lib app>util lib>util"),
        ("teacher,pupil / ann,bob / ann,cy", "ann>bob ann>cy"),
        ("u,v / ann,bob", "ann>bob"),
        (",,weight / a,b,1 / b,c,2 / c,a,1", "a>b:1 b>c:2 c>a:1"),
        ("Winner,Loser / ann,bob / bob,cy", "ann>bob bob>cy"),
        ("home_side,away_side / ann,bob / bob,cy", "ann>bob bob>cy"),
        ("wer,wen,wann / ann,bob,2024-03-01", "ann>bob"),
        ("wer,wen / 1,2", "1>2"),
        ("a,b,weight / a,b,2 / b,c,3", "a>b:2 b>c:3"),
        ("caller,callee / f,g / caller,callee / g,h", "f>g g>h"),
        ("#user,friend / ann,bob / bob,cy", "ann>bob bob>cy"),
        ("\"from\" \"to\" / \"1\" \"a\" \"b\" / \"2\" \"b\" \"c\"", "a>b b>c"),
        ("Flights from Rome to Pisa / source,target / a,b", "a>b"),
        ("Links between my pages / 1 2 / 2 3", "1>2 2>3"),
    ]);
    let chain: String = ('b'..'m').map(|letter| format!("n{letter},hub\n")).collect();
    let loaded = read(format!("wer,wen\n{chain}"));
    assert_eq!((loaded.graph.edge_count(), crate::reported(&loaded, "source_column")), (11, "wer".into()));
    assert!(loaded.summary.notes[0].contains("`header: false`"));
}

#[test]
fn a_first_row_that_is_like_the_rest_is_an_edge() {
    assert_edges(&[
        ("n1,n2 / n3,n4", "n1>n2 n3>n4"),
        ("p q / r s / s t", "p>q r>s s>t"),
        ("u v / a b / b c", "u>v a>b b>c"),
        ("V1,V2 / V3,V4", "V1>V2 V3>V4"),
        ("user1,user2 / user3,user4 / user4,user5", "user1>user2 user3>user4 user4>user5"),
        ("BRCA1,BRCA2 / TP53,MDM2 / MDM2,EGFR", "BRCA1>BRCA2 TP53>MDM2 MDM2>EGFR"),
        ("ann,bob / cy,dee", "ann>bob cy>dee"),
        ("ann,bob,2 / cy,dee,1 / dee,eve,1", "ann>bob:2 cy>dee:1 dee>eve:1"),
        ("go,from / from,to / to,go", "go>from from>to to>go"),
        ("start,end / start,middle / middle,end", "start>end start>middle middle>end"),
        ("user,host / host,disk", "user>host host>disk"),
    ]);
    // The id comes again only far below the top.
    let others: String = (0..500).map(|row| format!("w{row}x,w{}x\n", row + 1)).collect();
    assert_eq!(read(format!("ann,bob\n{others}bob,cy\n")).graph.edge_count(), 502);
}

#[test]
fn a_first_row_in_doubt_is_refused_until_a_flag_settles_it() {
    let text = "wer,wen\nann,bob\nbob,cy\n";
    assert_refused(text, "input:1: the first row, \"wer,wen\", could be a header or an edge");
    assert_refused(text, "`header: true` or `header: false`");
    let with = |header| edges(&try_read(text, &ReadOptions::default().header(header)).unwrap().graph);
    assert_eq!([with(true), with(false)], ["ann>bob bob>cy", "wer>wen ann>bob bob>cy"]);
    assert_refused("7 6\n1 2\n1 3\n1 4\n2 5\n2 6\n3 7\n", "seems to count the nodes and the edges");
    assert_refused("package,depends_on\n", "`header: true` or `header: false`");
    assert_refused("3 2\n1 2 0.5\n2 3 1.5\n", "seems to count");
    assert_refused("a,b,NA\nb,c,2\nc,a,3\n", "input:1: \"column 3\" is \"NA\"");
}

#[test]
fn names_count_in_pairs() {
    assert_edges(&[
        ("from,to,source / a,b,web / b,c,mail", "a>b b>c"),
        ("source,from,to / web,a,b / mail,b,c", "a>b b>c"),
        ("subject,sender,recipient / hi,a,b / re,b,c", "a>b b>c"),
        ("edge_idx,from_idx,to_idx / 0,5,1 / 1,1,0 / 2,0,7", "5>1 1>0 0>7"),
        ("id,ToUser,FromUser / 1,b,a", "a>b"),
        ("source,destination / a,b", "a>b"),
        ("gene,disease,source / p,x,omim / q,x,omim", "p>x q>x"),
        ("origin,target,note / a,b,x", "a>b"),
        ("source_type,source_id,target_type,target_id / x,a,y,b", "a>b"),
        ("start_time,end_time,start_station,end_station / 1,2,a,b", "a>b"),
        ("who,whom,from,to / a,b,2020-01-01,2021-01-01 / b,c,2020-01-01,2022-01-01", "a>b b>c"),
        ("subject,predicate,object / a,likes,b", "a>b"),
        ("pmid,db,Gene A,Gene B / 7,x,p,q / 8,x,q,r", "p>q q>r"),
        ("user,item,rating,timestamp / 1,10,5,881250949 / 2,10,3,881250950", "1>10 2>10"),
        ("drug,gene,score1,score2 / x,p,1,2 / x,q,2,3", "x>p x>q"),
    ]);
}

#[test]
fn ends_in_doubt_are_refused_until_flags_name_them() {
    for text in [
        "year,exporter,importer\n2020,a,b\n2021,b,c\n",
        "when,who,whom\n2024-01-01,a,b\n2024-01-02,b,c\n",
        "no,left,right,weight\n1,ann,bob,2\n2,bob,cy,3\n",
        "person,relation,other,weight\nann,likes,bob,1\nbob,likes,cy,1\n",
        "who,whom,from,to\nann,bob,1990,1995\nbob,cy,1991,1999\n",
        "regulator,score,target\na,0.5,b\nc,0.25,d\n",
        "target,regulator,weight\na,b,1\n",
        "drug,target,source\nd1,p1,chembl\nd2,p1,drugbank\n",
        "name,employer,from,to\nAnn,IBM,2001,2005\nBob,HP,2003,2009\n",
        "SUID,interaction,name\n101,pp,a (pp) b\n102,pp,b (pp) c\n",
        "2024-01-01,a,b\n2024-01-02,b,c\n",
        "ann,likes,bob\nbob,likes,cy\n",
        "a -- b\nc -- d\n",
        "Ann Lee E1 {}\nBob Ray E2 {}\n",
        "a,b,c\nb,c,d\n",
    ] {
        assert_refused(text, "`source_column` and `target_column`");
        let options = ReadOptions::default().source_column("2").target_column("3");
        assert!(try_read(text, &options).is_ok(), "{text}");
    }
}

#[test]
fn hashtags_are_ids_where_they_fill_a_row() {
    assert_edges(&[
        ("#rust,#gpu / #gpu,cuda / cuda,nvidia", "#rust>#gpu #gpu>cuda cuda>nvidia"),
        ("#rust #gpu / #gpu cuda / cuda nvidia", "#rust>#gpu #gpu>cuda cuda>nvidia"),
        ("#rust\t#gpu\t2 / #gpu\t#cuda\t3", "#rust>#gpu:2 #gpu>#cuda:3"),
        ("# tags, by day / #rust,ann / #gpu,ann", "#rust>ann #gpu>ann"),
        ("#saved by me, today / a,b", "a>b"),
        ("#1,2 / 2,3", "2>3"),
        ("#from,to / a,b", "a>b"),
    ]);
    for text in ["a,b,1\n#b,c,2\nc,a,3\n", "from,to\n1,2\n#2,3\n3,4\n"] {
        assert_refused(text, "could be a comment or start with a hashtag");
    }
    assert_eq!(read("#a b\nb c\n").summary.notes, ["skipped \"#a b\" as a comment"]);
}

#[test]
fn unix_times_are_no_weights() {
    for text in ["1 2 1082040961\n2 3 1082155839\n", "a,b,1082040961\nb,c,1082155839\n"] {
        let loaded = read(text);
        assert_eq!(loaded.graph.weights(), None);
        assert_eq!(cells(loaded.graph.edge_column("time")), ["1082040961", "1082155839"]);
        assert!(loaded.summary.notes[0].contains("`weight: \"3\"`"));
        assert!(try_read(text, &ReadOptions::default().weight("3")).unwrap().graph.weights().is_some());
    }
    assert!(read("1 2 1082040961.25\n2 3 1082155839.5\n").graph.weights().is_none());
    assert!(read("1 2 1082040961000\n2 3 1082155839123\n").graph.weights().is_none());
    for text in [
        "1 2 1000000000\n2 3 2000000000\n",
        "1 2 1082040961\n2 3 5\n",
        "from,to,weight\n1,2,1082040961\n",
        "% asym posweighted\n1 2 1082040961\n",
    ] {
        assert!(read(text).graph.weights().is_some(), "{text}");
    }
}

#[test]
fn two_kinds_of_node_that_share_numbers_are_pointed_out() {
    let text = "paper,author\n1,2\n2,3\n";
    let note = read(text).summary.notes.remove(0);
    assert!(note.starts_with("\"paper\" and \"author\" are taken as one kind of node") && note.contains("two_mode"));
    assert_eq!(ids(&read(format!("% bip\n{text}")).graph), ["left-1", "right-2", "left-2", "right-3"]);
    for text in ["from,to\n1,2\n2,3\n", "id_1,id_2\n1,2\n2,3\n", "paper,author\n1,7\n2,8\n"] {
        assert_eq!(read(text).summary.notes, [""; 0], "{text}");
    }
}

#[test]
fn whole_numbers_saved_as_fractions_are_refused() {
    for text in
        ["2,3.0\n3,2.0\n", "source,target\n2,3.0\n3,2.0\n", "\"source\",\"target\"\n\"2\",\"3.0\"\n\"3\",\"2.0\"\n"]
    {
        assert_refused(text, "has the id 3.0, which would not be the node 3");
    }
    assert_edges(&[("1.0,2.0 / 2.0,3.0", "1.0>2.0 2.0>3.0"), ("1,1.0 / 1.0,1.1", "1>1.0 1.0>1.1")]);
}

#[test]
fn what_is_no_id_does_not_become_a_node_unseen() {
    assert_refused("0 1\n1 {'weight': 4}\n1 0\n", "input:2: the row has one id before its attributes");
    assert!(read("from,to\na,b\nb,NA\n").summary.notes[0].starts_with("\"NA\" is read as a node"));
}

#[test]
fn signs_inside_ids_do_not_split_them() {
    let tuples = read(include_str!("tuples.txt")).graph;
    assert_eq!(edges(&tuples), "(0, 0)>(0, 1):2 (0, 1)>(1, 1):3");
    assert_edges(&[
        ("(0, 0) (0, 1) {} / (0, 1) (1, 1) {'weight': 2}", "(0, 0)>(0, 1):1 (0, 1)>(1, 1):2"),
        ("(0, 0),(0, 1),2", "(0, 0)>(0, 1):2"),
        ("(0,0) (0,1) / (0,1) (1,1)", "(0,0)>(0,1) (0,1)>(1,1)"),
        ("sp|P53 sp|MDM2 / sp|MDM2 sp|AKT", "sp|P53>sp|MDM2 sp|MDM2>sp|AKT"),
        ("New York|Boston / Boston|San Jose", "New York>Boston Boston>San Jose"),
    ]);
    assert_refused("(0,0),(0,1)\n(0,1),(1,1)\n", "inside its brackets");
}

#[test]
fn neo4j_exports_nodes_and_edges_in_one_table() {
    let loaded = read(include_str!("apoc.csv"));
    assert_eq!((edges(&loaded.graph).as_str(), loaded.summary.direction_assumed), ("0>1 1>2", false));
    assert_eq!(cells(loaded.graph.column("name")), ["oak", "elm", "ash"]);
    assert_eq!(cells(loaded.graph.edge_column("_type")), ["SHADES", "SHADES"]);

    let typed = "_id:id,_labels:label,name,weight:long,_start:id,_end:id,_type:label,name,weight:double\n\
                 7,:P,ann,60,,,,,\n8,:P,bob,70,,,,,\n9,:P,cy,,,,,,\n,,,,7,8,KNOWS,school,0.5\n";
    let graph = read(typed).graph;
    assert_eq!((edges(&graph).as_str(), graph.node_count()), ("7>8:0.5", 3));
    assert_eq!(
        (cells(graph.column("weight")).join(" "), cells(graph.edge_column("name")).join("")),
        ("60 70 ".into(), "school".into())
    );
    assert_refused("_id,_start,_end\n1,,\n,1,\n", "input:3: a row of Neo4j's has either");
}

#[test]
fn neo4j_imports_name_the_ends_and_their_kinds() {
    let folder = Folder::new();
    let nodes =
        folder.file("nodes.csv", "name,code:ID(Person),born:int,:LABEL\nAnn,a,1964,Person\nBob,b,1961,Person\n");
    let text = ":TYPE,:START_ID(Person),weight:float,:END_ID(Person)\nKNOWS,a,2.5,b\n";
    let loaded = try_read(text, &ReadOptions::default().nodes(nodes)).unwrap();
    assert_eq!((edges(&loaded.graph).as_str(), loaded.summary.direction_assumed), ("a>b:2.5", false));
    assert_eq!(Vec::from_iter(loaded.graph.columns().map(|(name, _)| name)), ["name", "born", "_label"]);
    assert_edges(&[
        (":START_ID,role,:END_ID,:TYPE / ann,lead,film,ACTS", "ann>film"),
        (":START_ID(Actor),:END_ID(Film) / 1,1 / 2,1", "Actor-1>Film-1 Actor-2>Film-1"),
        (":START_ID(Actor),:END_ID(Film) / 1,7", "1>7"),
    ]);
}
