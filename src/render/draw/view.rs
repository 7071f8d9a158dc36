//! How one camera sees one layout, as the kernels take it.

use bevy::math::{DMat4, DVec3};
use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

use super::extent::Extent;
use super::resources::{DrawResources, HIGHLIGHT_RADIUS};
use crate::picture::raster::strokes::{TURNS_PER_THREAD, edge_shares, packed};
use crate::picture::style::EdgeStyle;

pub(in crate::render) const NO_NODE: u32 = u32::MAX;
/// The threads that share a disc aim at this many pixels each, as long as there are not more than `NODE_THREADS`.
const PIXELS_PER_THREAD: f32 = 256.0;
const NODE_THREADS: usize = 1 << 18;

/// `View` of `render/view.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(in crate::render) struct ViewUniform {
    clip_from_layout: Mat4,
    nearness: Vec4,
    depth_plane: Vec3,
    near: f32,
    pub size: UVec2,
    pub pointer: Vec2,
    zoom: f32,
    most_growth: f32,
    radius_scale: f32,
    largest: f32,
    pub node_count: u32,
    pub node_shares: u32,
    pub edge_shares: u32,
    unit: f32,
    pub first_slice: u32,
    pub slice_count: u32,
    pub highlighted: u32,
    pub thinning: f32,
    line_width: f32,
    mean_weight: f32,
    arrows: u32,
    lean: f32,
    pub gain: f32,
    ceiling: f32,
    contrast: f32,
    speck_peak: f32,
    speck_lone: f32,
    pub background: u32,
    tint: u32,
    glow: u32,
}

/// A camera and a layout in the world.
pub(super) struct ViewInputs<'a> {
    pub camera: &'a Camera,
    pub size: UVec2,
    pub world_from_view: &'a GlobalTransform,
    pub world_from_layout: &'a GlobalTransform,
}

impl ViewUniform {
    /// The view, and what it multiplies radii by at the layout's centre.
    pub(super) fn new(
        resources: &DrawResources,
        extent: &Extent,
        inputs: &ViewInputs,
        highlight: Option<u32>,
    ) -> (Self, f32) {
        let (styles, size, node_count) = (&resources.styles, inputs.size, resources.positions.graph.node_count());
        let clip_from_view = inputs.camera.clip_from_view();
        let [world_from_view, world_from_layout] =
            [inputs.world_from_view, inputs.world_from_layout].map(|it| it.to_matrix().as_dmat4());
        let view_from_layout = world_from_view.inverse() * world_from_layout;
        let clip_from_layout = clip_from_view.as_dmat4() * view_from_layout;
        // Bevy's perspective has its near distance here.
        let near = if clip_from_view.w_axis.w == 0.0 { clip_from_view.w_axis.z.max(1e-6) } else { 0.5 };
        let center = (clip_from_layout * extent.center.as_dvec3().extend(1.0)).as_vec4();

        let pixels_per_unit =
            0.5 * size.y as f32 * clip_from_view.y_axis.y.abs() * view_from_layout.y_axis.length() as f32;
        let zoom = pixels_per_unit / extent.scale_in(styles.room(size));
        // From inside a layout, the nodes that fill the picture are a part of its width away.
        let least_w = if clip_from_view.w_axis.w == 0.0 {
            0.05 * extent.diameter() * view_from_layout.y_axis.length() as f32
        } else {
            0.0
        };
        // A transform with a scale of zero gives no number.
        let at_center = Some(zoom / center.w.max(near).max(least_w)).filter(|zoom| !zoom.is_nan()).unwrap_or(1.0);
        let zoomed = styles.zoomed(size, at_center.clamp(1e-6, 1e9));
        let growth = if least_w > 0.0 { zoomed.most_growth } else { zoomed.growth };
        let radius = (styles.largest * zoomed.radius_scale * growth).max(HIGHLIGHT_RADIUS);
        let area = (2.0 * radius + 2.0).powi(2).min(inputs.size.element_product() as f32);
        let node_shares = ((area / PIXELS_PER_THREAD) as usize).min(NODE_THREADS / node_count.max(1));

        let EdgeStyle { width, mean_weight, arrows, tint, lean, gain, ceiling, contrast, .. } = zoomed.edges;
        let view = Self {
            clip_from_layout: clip_from_layout.as_mat4(),
            nearness: nearness(resources, extent, &view_from_layout),
            depth_plane: depth_plane(resources, &clip_from_layout, center.z / center.w.max(near)),
            near,
            size,
            pointer: Vec2::ZERO,
            zoom,
            most_growth: zoomed.most_growth,
            radius_scale: zoomed.radius_scale,
            largest: styles.largest,
            node_count: node_count as u32,
            node_shares: node_shares.max((area / TURNS_PER_THREAD).ceil() as usize) as u32,
            edge_shares: edge_shares(&zoomed.edges, inputs.size.max_element() as usize, radius) as u32,
            unit: resources.sum_unit,
            first_slice: 0,
            slice_count: 0,
            highlighted: highlight.filter(|&node| (node as usize) < node_count).unwrap_or(NO_NODE),
            thinning: 1.0,
            line_width: width,
            mean_weight,
            arrows: arrows.into(),
            lean,
            gain,
            ceiling,
            contrast,
            speck_peak: zoomed.specks.peak,
            speck_lone: zoomed.specks.lone,
            background: packed(styles.palette.background),
            tint: packed(tint),
            glow: packed(styles.palette.glow),
        };
        (view, zoomed.radius_scale * zoomed.growth)
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        bytemuck::bytes_of(self) == bytemuck::bytes_of(other)
    }
}

fn nearness(resources: &DrawResources, extent: &Extent, view_from_layout: &DMat4) -> Vec4 {
    if resources.positions.dim == 2 || extent.diameter() == 0.0 {
        return Vec4::W;
    }
    let toward = view_from_layout.row(2).truncate().normalize_or_zero().as_vec3() / (0.6 * extent.diameter());
    toward.extend(0.5 - toward.dot(extent.center))
}

/// The plane of a flat layout, and otherwise the one through the centre that faces the camera.
fn depth_plane(resources: &DrawResources, clip_from_layout: &DMat4, center_depth: f32) -> Vec3 {
    let plane = clip_from_layout.inverse().row(2);
    let exact = (-DVec3::new(plane.x, plane.y, plane.w) / plane.z).as_vec3();
    if resources.positions.dim == 2 && exact.is_finite() { exact } else { Vec3::Z * center_depth }
}
