//! How one camera sees one layout, as the kernels take it.

use bevy::math::{DMat4, DVec3};
use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

use super::extent::Extent;
use super::overrides::Overrides;
use super::resources::DrawResources;
use super::updates::SentStyles;
use crate::picture::raster::strokes::{TURNS_PER_THREAD, edge_shares, packed};
use crate::picture::style::EdgeStyle;
use crate::render::kernels::HIGHLIGHT_RADIUS;

pub(super) const NO_NODE: u32 = u32::MAX;
/// The threads that share a disc aim at this many pixels each, as long as there are not more than `NODE_THREADS`.
const PIXELS_PER_THREAD: f32 = 256.0;
const NODE_THREADS: usize = 1 << 18;
/// Without discs, the depth of edges is multiplied by one of these, so that a flat mesh in their plane covers them. In
/// perspective that must outweigh the slope of the plane across a pixel.
const BEHIND_ORTHOGRAPHIC: f32 = 1.0 - 2e-5;
const BEHIND_IN_PERSPECTIVE: f32 = 1.0 - 2e-3;
/// And they are sorted this much further back, in units of the world.
const BEHIND_IN_ORDER: f32 = 0.01;

/// `View` of `render/view.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(in crate::render) struct ViewUniform {
    clip_from_layout: Mat4,
    nearness: Vec4,
    depth_plane: Vec3,
    near: f32,
    pub size: UVec2,
    padding: Vec2,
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
    fades: u32,
    pub listed_shares: u32,
    scale_factor: f32,
    pub has_discs: u32,
}

/// A camera and a layout in the world.
pub(super) struct ViewInputs<'a> {
    pub camera: &'a Camera,
    pub size: UVec2,
    pub world_from_view: &'a GlobalTransform,
    pub world_from_layout: &'a GlobalTransform,
    pub has_discs: bool,
}

impl ViewInputs<'_> {
    /// The point of the world whose depth the edges of a 3D layout have: its centre, or with no discs its back.
    fn edge_point(&self, extent: &Extent) -> Vec3 {
        let is_at_back = !self.has_discs && extent.size.z > 0.0;
        let depth = if is_at_back { 0.55 * (extent.size * self.world_from_layout.scale()).length() } else { 0.0 };
        self.world_from_layout.transform_point(extent.center) + depth * self.world_from_view.forward()
    }

    /// The point by which the picture is sorted among transparent things.
    pub(super) fn sorted_at(&self, extent: &Extent) -> Vec3 {
        self.edge_point(extent) + self.world_from_view.forward() * if self.has_discs { 0.0 } else { BEHIND_IN_ORDER }
    }
}

impl ViewUniform {
    pub(super) fn new(sent: &SentStyles, overrides: &Overrides, extent: &Extent, inputs: &ViewInputs) -> Self {
        let (resources, styles, size) = (&*sent.resources, &sent.proportions, inputs.size);
        let (node_count, scale_factor) =
            (resources.positions.graph.node_count(), inputs.camera.target_scaling_factor().unwrap_or(1.0));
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
        let largest = styles.largest.max(overrides.largest_size * styles.typical_radius());
        let radius = (largest * zoomed.radius_scale * growth).max(HIGHLIGHT_RADIUS);
        let area = (2.0 * radius + 2.0).powi(2).min(inputs.size.element_product() as f32);
        let node_shares = ((area / PIXELS_PER_THREAD) as usize).min(NODE_THREADS / node_count.max(1));

        let shares = |edges: &EdgeStyle| edge_shares(edges, size.max_element() as usize, radius) as u32;
        let widest = zoomed.edges.width.max(overrides.widest.max(2.0) * scale_factor.max(1.0));
        let edges_at =
            (clip_from_view.as_dmat4() * world_from_view.inverse() * inputs.edge_point(extent).as_dvec3().extend(1.0))
                .as_vec4();
        let behind = match (inputs.has_discs, clip_from_view.w_axis.w == 0.0) {
            (true, _) => 1.0,
            (false, true) => BEHIND_IN_PERSPECTIVE,
            (false, false) => BEHIND_ORTHOGRAPHIC,
        };

        let EdgeStyle { width, mean_weight, arrows, tint, lean, gain, ceiling, contrast, .. } = zoomed.edges;
        Self {
            clip_from_layout: clip_from_layout.as_mat4(),
            nearness: nearness(resources, extent, &view_from_layout),
            depth_plane: behind * depth_plane(resources, &clip_from_layout, edges_at.z / edges_at.w.max(near)),
            near,
            size,
            padding: Vec2::ZERO,
            zoom,
            most_growth: zoomed.most_growth,
            radius_scale: zoomed.radius_scale,
            largest: styles.largest,
            node_count: node_count as u32,
            node_shares: node_shares.max((area / TURNS_PER_THREAD).ceil() as usize) as u32,
            edge_shares: shares(&zoomed.edges),
            unit: resources.sum_unit,
            first_slice: 0,
            slice_count: 0,
            highlighted: sent.highlighted.unwrap_or(NO_NODE),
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
            fades: sent.fades.into(),
            listed_shares: shares(&EdgeStyle { width: widest, ..zoomed.edges }),
            scale_factor,
            has_discs: inputs.has_discs.into(),
        }
    }

    /// Where a point of the layout is in the view, unless it is behind the camera.
    pub(in crate::render) fn pixel_of(&self, position: Vec3) -> Option<Vec2> {
        let clip = self.clip_from_layout * position.extend(1.0);
        (clip.w >= self.near).then(|| (vec2(0.5, -0.5) * clip.xy() / clip.w + 0.5) * self.size.as_vec2())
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

/// The plane of a flat layout, and otherwise the one at `depth` that faces the camera.
fn depth_plane(resources: &DrawResources, clip_from_layout: &DMat4, depth: f32) -> Vec3 {
    let plane = clip_from_layout.inverse().row(2);
    let exact = (-DVec3::new(plane.x, plane.y, plane.w) / plane.z).as_vec3();
    if resources.positions.dim == 2 && exact.is_finite() { exact } else { Vec3::Z * depth }
}
