// The turns in which nodes move between groups: communities or, in refinement, the parts of communities.

struct Turns {
    seed: u32,
    number: u32,
    heat: f32, // the greatest share of its links to its own community that a node overlooks
    cooling: f32, // what each turn takes from the heat
}
