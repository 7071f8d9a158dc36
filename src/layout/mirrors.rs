//! The structs that both Rust and WGSL declare must agree on every offset.

use std::mem::offset_of;

use wgpu::naga::{TypeInner, front::wgsl};

use super::buffers::State;
use super::start::new_nodes::NewNode;
use super::steering::anchoring::Anchor;
use super::steering::send::Edit;
use crate::gpu::{Control, shader};

/// The members of the struct `name` with their offsets, and then its size.
fn members(source: &str, name: &str) -> (Vec<(String, usize)>, usize) {
    let declaration = &source[source.find(&format!("struct {name} {{")).unwrap()..];
    let module = wgsl::parse_str(&declaration[..=declaration.find('}').unwrap()]).unwrap();
    let (_, declared) = module.types.iter().find(|(_, declared)| declared.name.as_deref() == Some(name)).unwrap();
    let TypeInner::Struct { members, span } = &declared.inner else { panic!("{name} is not a struct") };
    (members.iter().map(|member| (member.name.clone().unwrap(), member.offset as usize)).collect(), *span as usize)
}

macro_rules! assert_mirrors {
    ($shader:literal, $name:ident: $($field:ident)*) => {
        let offsets = vec![$((stringify!($field).to_owned(), offset_of!($name, $field))),*];
        let (members, size) = members(shader!($shader), stringify!($name));
        assert_eq!(members, offsets);
        assert_eq!(size, size_of::<$name>());
    };
}

#[test]
fn rust_and_wgsl_lay_their_structs_out_alike() {
    assert_mirrors!("lib/launch", Control: iteration done stop fault residual tally);
    assert_mirrors!("layout/steering/edit", Edit: position moved node pinned last_row);
    assert_mirrors!("layout/steering/anchor", Anchor: place node strength);
    assert_mirrors!("layout/start/handover/place", NewNode: offset outwards node root first end);
    assert_mirrors!("layout/lib/state", State: centroid rms_radius low mean_step high energy frame_centre frame_half
        jitter frame_reach speed efficiency swing traction temperature cooling falls age warm pinned watched_radius
        step_limit quiet heat last_energy packing shrink page_reach spring_energy spring_temperature springs_gain wandered);
}
