//! The commands and their help. The flags of models and measures are added from the registry.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use super::input::InputFlags;
use super::outputs::OutputFlags;
use crate::scene::Origin;

/// Lays out, measures and draws graphs on the GPU.
#[derive(Parser)]
#[command(
    name = "springfield",
    version,
    after_help = "\
Examples:
  springfield layout edges.csv -o map.png -o map.csv
  springfield analyze edges.csv pagerank degree -o scores.csv
  springfield summary edges.csv
  springfield view edges.csv
  springfield generate communities --node-count 5000 -o graph.gexf

`springfield COMMAND --help` lists a command's flags."
)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// The GPU to use: its index in `springfield devices`, or a part of its name
    #[arg(long, global = true, value_name = "INDEX|NAME", help_heading = "Device")]
    pub adapter: Option<String>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Give each node a position, and draw the graph
    #[command(after_help = "\
Examples:
  springfield layout edges.csv --undirected -o map.png -o map.csv
  springfield layout edges.csv --nodes people.csv --color team --size pagerank --labels 30 -o map.svg
  springfield layout mesh.mtx --model spring-electrical --dim 3 -o mesh.gexf
  springfield layout edges.csv --positions map.csv --iterations 0 --theme light -o print.png")]
    Layout(Layout),
    /// Watch a layout unfold in a window, and explore and steer it
    ///
    /// Press ? in the window for the keys. A scene (.ron) takes no flag but -o, and is read again when it changes.
    #[command(after_help = "\
Examples:
  springfield view edges.csv --undirected --color communities
  springfield view mesh.mtx --dim 3 -o mesh.png -o mesh.gexf
  springfield view scenes/communities.ron")]
    View(View),
    /// Compute measures of the nodes, such as PageRank
    #[command(after_help = "\
Examples:
  springfield analyze edges.csv pagerank degree -o scores.csv
  springfield analyze links.txt.gz pagerank --damping 0.9 --personalize home,about
  springfield analyze roads.csv sssp --source Rome --target Pisa -o route.png -o route.csv")]
    Analyze(Analyze),
    /// Give a graph's density, components, distances and more, or a row for each of its groups
    #[command(after_help = "\
Examples:
  springfield summary edges.csv --undirected
  springfield summary edges.csv --nodes people.csv --by team --json
  springfield summary edges.csv --by communities --resolution 2 -o groups.csv")]
    Summary(Summary),
    /// Run a scene: graphs, jobs and outputs in a RON file
    #[command(after_help = "\
Examples:
  springfield run scenes/first.ron
  springfield layout edges.csv -o map.png --print-scene > map.ron && springfield run map.ron")]
    Run {
        /// The scene file
        scene: PathBuf,
        #[command(flatten)]
        running: Running,
    },
    /// Show how a scene would run: sets, jobs, tiers and dispatches
    ///
    /// Only jobs that feed other jobs are run, and nothing is written.
    #[command(after_help = "Example:\n  springfield explain scenes/tier-tree.ron")]
    Explain {
        /// The scene file
        scene: PathBuf,
    },
    /// Show what a graph file holds and how it is understood
    #[command(after_help = "\
Examples:
  springfield info edges.csv.gz --nodes people.csv
  springfield info network.gexf --largest-component --json")]
    Info {
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        input: InputFlags,
    },
    /// Measure how well a layout shows a graph
    #[command(after_help = "\
Examples:
  springfield layout edges.csv -o map.csv && springfield quality edges.csv --positions map.csv
  springfield quality from-gephi.gexf --json")]
    Quality {
        /// The layout: a table of id,x,y[,z], or a graph file that has positions. The default is the graph's own
        #[arg(long, value_name = "FILE")]
        positions: Option<PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        input: InputFlags,
    },
    /// Write a graph, or a part of it, in another format
    #[command(after_help = "\
Examples:
  springfield convert edges.csv --nodes people.csv -o graph.gexf
  springfield convert web.txt.gz --largest-component --min-degree 2 -o core.csv
  springfield convert papers.csv --where 'year>=2020' --project author -o coauthors.gexf")]
    Convert(Convert),
    /// Make a synthetic graph
    #[command(after_help = "\
Examples:
  springfield generate communities --node-count 100000 -o social.graphml.gz
  springfield generate roads --node-count 20000 -o roads.gexf
  springfield generate rmat --scale 20 --edge-factor 8 -o web.txt.zst
  springfield generate lattice --side 30 | springfield layout - --undirected -o grid.png")]
    Generate {
        #[command(subcommand)]
        kind: Generate,
    },
    /// List the GPU adapters, with the preferred one first
    ///
    /// To use another, give its index or a part of its name to --adapter, or in SPRINGFIELD_ADAPTER.
    Devices,
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "\
Examples:
  springfield completions bash > ~/.local/share/bash-completion/completions/springfield
  springfield completions zsh > ~/.zfunc/_springfield
  springfield completions fish > ~/.config/fish/completions/springfield.fish")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub(super) struct Layout {
    #[command(flatten)]
    pub running: Running,
    #[command(flatten)]
    pub mapping: Mapping,
}

#[derive(Args)]
#[command(
    mut_arg("graph", |graph| graph.value_name("GRAPH|SCENE").help("A graph file in any known format, or a scene")),
    mut_arg("output", |output| output.help("A picture, table or graph file for the key S to write; may be repeated \
        [default: NAME-map.png and NAME-map.csv]"))
)]
pub(super) struct View {
    #[command(flatten)]
    pub mapping: Mapping,
}

#[derive(Args)]
pub(super) struct Mapping {
    /// Start from these positions: a table of id,x,y[,z], or a graph file that has some
    #[arg(long, value_name = "FILE", help_heading = "Layout")]
    pub positions: Option<PathBuf>,
    #[command(flatten)]
    pub outputs: OutputFlags,
    #[command(flatten)]
    pub input: InputFlags,
}

#[derive(Args)]
pub(super) struct Analyze {
    #[command(flatten)]
    pub running: Running,
    #[command(flatten)]
    pub outputs: OutputFlags,
    #[command(flatten)]
    pub input: InputFlags,
}

#[derive(Args)]
pub(super) struct Summary {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Add a row for each value of this node column or measure: its size, its edges inside and out, and its leaders
    #[arg(long, value_name = "COLUMN|MEASURE")]
    pub by: Option<String>,
    /// How many members of each group are named, by their degree [default: 3]
    #[arg(long, value_name = "N", requires = "by")]
    pub leaders: Option<usize>,
    /// Estimate the distances from this many random sources [default: all up to 20,000 nodes, and 512 above]
    #[arg(long, value_name = "N")]
    pub samples: Option<u32>,
    /// The seed of the random choices [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// A .txt, .json, .csv or .tsv file to write in place of standard output; may be repeated
    #[arg(long, short, value_name = "FILE")]
    pub output: Vec<PathBuf>,
    #[command(flatten)]
    pub running: Running,
    #[command(flatten)]
    pub input: InputFlags,
}

/// Its flags are those of `analyze`, without the measures.
pub(super) type Convert = Analyze;

#[derive(Subcommand)]
pub(super) enum Generate {
    /// A social network with about ten edges a node, and a `community` column
    Communities(OfSize),
    /// A map of roads, which never cross
    Roads(OfSize),
    /// A tree, in which each node joins a random earlier one
    Tree(OfSize),
    /// Points in 30 clusters, each joined to its ten nearest, with a `cluster` column
    Knn(OfSize),
    /// Random pairs that make one large component and very many small ones
    Crumbs(OfSize),
    /// A log of ten directed edges a node, repeats included, between ids such as user_3f2a1
    Names(OfSize),
    /// A power-law graph, with the probabilities of Graph500
    Rmat {
        /// Draw edges among 2^S nodes
        #[arg(long, value_name = "S")]
        scale: u32,
        /// Draw F edges for each of them
        #[arg(long, value_name = "F", default_value_t = Origin::EDGE_FACTOR)]
        edge_factor: u32,
        #[command(flatten)]
        common: Generating,
    },
    /// A square grid
    Lattice {
        /// The number of nodes along a side
        #[arg(long, value_name = "N")]
        side: u32,
        #[command(flatten)]
        common: Generating,
    },
}

impl Generate {
    pub(super) fn common(&self) -> &Generating {
        match self {
            Self::Communities(size)
            | Self::Roads(size)
            | Self::Tree(size)
            | Self::Knn(size)
            | Self::Crumbs(size)
            | Self::Names(size) => &size.common,
            Self::Rmat { common, .. } | Self::Lattice { common, .. } => common,
        }
    }
}

#[derive(Args)]
pub(super) struct OfSize {
    /// The number of nodes
    #[arg(long, value_name = "N")]
    pub node_count: usize,
    #[command(flatten)]
    pub common: Generating,
}

#[derive(Args)]
pub(super) struct Generating {
    /// The same seed gives the same graph
    #[arg(long, value_name = "S", default_value_t = Origin::SEED)]
    pub seed: u64,
    #[command(flatten)]
    pub running: Running,
    #[command(flatten)]
    pub outputs: OutputFlags,
}

#[derive(Args)]
pub(super) struct Running {
    /// Write the adapter, the times and how each job ended, as JSON
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// Print the scene that would run, and do not run it
    #[arg(long, conflicts_with = "report")]
    pub print_scene: bool,
    /// Show only notes, warnings and errors
    #[arg(long, short)]
    pub quiet: bool,
}
