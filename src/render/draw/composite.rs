//! The render world's part: it blends finished pictures into each camera's transparent phase.

use std::collections::HashMap;

use bevy::camera::CompositingSpace;
use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::core_pipeline::core_3d::{CORE_3D_DEPTH_FORMAT, Transparent3d, TransparentSortingInfo3d};
use bevy::math::FloatOrd;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_phase::{
    Draw, DrawError, DrawFunctions, PhaseItem, PhaseItemExtraIndex, TrackedRenderPass, ViewSortedRenderPhases,
};
use bevy::render::render_resource::CachedRenderPipelineId;
use bevy::render::view::ExtractedView;
use bevy::render::{MainWorld, Render, RenderSystems};

use crate::gpu::{Buffer, Gpu, shader};
use crate::render::device::render_gpu;
use crate::render::sets::DrawSet;

/// Puts a layer in front of everything in the world.
const FRONT: f32 = 1e20;

/// An entity's pictures, at most one for each camera.
#[derive(Component, Default)]
pub(crate) struct Layers(pub Vec<Layer>);

#[derive(Clone)]
pub(crate) struct Layer {
    pub camera: Entity,
    /// Colours over `background`, with their opacity.
    pub pixels: Buffer<u32>,
    pub size: UVec2,
    pub background: u32,
    pub place: Place,
}

#[derive(Clone, Copy)]
pub(crate) enum Place {
    /// It fills the view, and each pixel has a depth.
    InWorld { center: Vec3 },
    /// At these pixels of the view, over all layers of a lower `order`.
    OnScreen { corner: IVec2, order: u8 },
}

#[derive(Resource, Default)]
struct Compositor {
    gpu: Option<Gpu>,
    layers: Vec<(Entity, Layer)>,
    pipelines: HashMap<(wgpu::TextureFormat, u32), wgpu::RenderPipeline>,
    /// By the view and the layer's entity.
    blends: HashMap<(Entity, Entity), Blend>,
}

struct Blend {
    pipeline: wgpu::RenderPipeline,
    bind_group: wgpu::BindGroup,
    area: URect,
    viewport: URect,
}

struct DrawLayer;

pub(super) fn install(render_app: &mut SubApp) {
    let world = render_app.world();
    let flat = world.get_resource::<DrawFunctions<Transparent2d>>();
    let Some((flat, deep)) = flat.zip(world.get_resource::<DrawFunctions<Transparent3d>>()) else { return };
    flat.write().add(DrawLayer);
    deep.write().add(DrawLayer);
    render_app.init_resource::<Compositor>().add_systems(ExtractSchedule, extract_layers.in_set(DrawSet));
    render_app.add_systems(Render, queue_layers.in_set(RenderSystems::Queue));
}

fn extract_layers(mut main: ResMut<MainWorld>, mut compositor: ResMut<Compositor>) {
    let gpu = render_gpu(&main).cloned();
    if !gpu.as_ref().zip(compositor.gpu.as_ref()).is_some_and(|(new, old)| new.is_same(old)) {
        *compositor = Compositor { gpu: gpu.clone(), ..default() };
    }
    compositor.layers.clear();
    for (entity, Layers(layers)) in main.query::<(Entity, &Layers)>().iter(&main) {
        let current = layers.iter().filter(|layer| gpu.as_ref().is_some_and(|gpu| layer.pixels.gpu().is_same(gpu)));
        compositor.layers.extend(current.map(|layer| (entity, layer.clone())));
    }
}

fn queue_layers(
    views: Query<(Entity, &ExtractedView, &ExtractedCamera, &Msaa)>,
    mut compositor: ResMut<Compositor>,
    mut flat: (ResMut<ViewSortedRenderPhases<Transparent2d>>, Res<DrawFunctions<Transparent2d>>),
    mut deep: (ResMut<ViewSortedRenderPhases<Transparent3d>>, Res<DrawFunctions<Transparent3d>>),
) {
    let Compositor { gpu: Some(gpu), layers, pipelines, blends } = &mut *compositor else { return };
    blends.clear();
    for (view_entity, view, camera, msaa) in &views {
        let key = view.retained_view_entity;
        for (entity, layer) in layers.iter().filter(|(_, layer)| layer.camera == key.main_entity.id()) {
            let (format, samples) = (view.target_format, msaa.samples());
            let pipeline =
                pipelines.entry((format, samples)).or_insert_with(|| pipeline(gpu.device(), format, samples));
            let space = camera.compositing_space.unwrap_or(CompositingSpace::Linear);
            let Some(blend) = Blend::new(gpu, pipeline, layer, view.viewport, space) else { continue };
            blends.insert((view_entity, *entity), blend);

            let (mesh_center, depth_bias) = match layer.place {
                Place::InWorld { center } => (center, 0.0),
                Place::OnScreen { order, .. } => (Vec3::ZERO, FRONT * (1.0 + f32::from(order))),
            };
            let entity = (Entity::PLACEHOLDER, (*entity).into());
            if let Some(phase) = flat.0.get_mut(&key) {
                phase.add_transient(Transparent2d {
                    sort_key: FloatOrd(mesh_center.z + depth_bias),
                    entity,
                    pipeline: CachedRenderPipelineId::INVALID,
                    draw_function: flat.1.read().id::<DrawLayer>(),
                    batch_range: 0..1,
                    extracted_index: usize::MAX,
                    extra_index: PhaseItemExtraIndex::None,
                    indexed: false,
                });
            } else if let Some(phase) = deep.0.get_mut(&key) {
                phase.add_transient(Transparent3d {
                    sorting_info: TransparentSortingInfo3d::Sorted { mesh_center, depth_bias },
                    distance: 0.0,
                    entity,
                    pipeline: CachedRenderPipelineId::INVALID,
                    draw_function: deep.1.read().id::<DrawLayer>(),
                    batch_range: 0..1,
                    extra_index: PhaseItemExtraIndex::None,
                    indexed: false,
                });
            }
        }
    }
}

impl Blend {
    /// None if the layer lies outside the view.
    fn new(
        gpu: &Gpu,
        pipeline: &wgpu::RenderPipeline,
        layer: &Layer,
        view: UVec4,
        space: CompositingSpace,
    ) -> Option<Self> {
        let viewport = URect::from_corners(view.xy(), view.xy() + view.zw());
        let (offset, has_depth) = match layer.place {
            Place::InWorld { .. } => (IVec2::ZERO, true),
            Place::OnScreen { corner, .. } => (corner, false),
        };
        let (corner, size) = (view.xy().as_ivec2() + offset, layer.size.as_ivec2());
        let area = IRect::from_corners(corner, corner + size).intersect(viewport.as_irect());
        if area.is_empty() {
            return None;
        }
        let space = match space {
            CompositingSpace::Srgb => 0,
            CompositingSpace::Linear => 1,
            CompositingSpace::Oklab => 2,
        };
        // `Layer` of `render/composite.wgsl`.
        let words = [corner.x, corner.y, size.x, size.y, layer.background.cast_signed(), has_depth.into(), space, 0];
        // Filling a mapped buffer would panic on a lost device.
        let device = gpu.device();
        let uniform = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size_of_val(&words) as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        gpu.queue().write_buffer(&uniform, 0, bytemuck::cast_slice(&words));
        let entries = [(0, &uniform), (1, layer.pixels.raw())]
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
        let layout = &pipeline.get_bind_group_layout(0);
        let bind_group =
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
        Some(Self { pipeline: pipeline.clone(), bind_group, area: area.as_urect(), viewport })
    }
}

impl<P: PhaseItem> Draw<P> for DrawLayer {
    fn draw<'w>(
        &mut self,
        world: &'w World,
        pass: &mut TrackedRenderPass<'w>,
        view: Entity,
        item: &P,
    ) -> Result<(), DrawError> {
        let Some(blend) = world.resource::<Compositor>().blends.get(&(view, item.main_entity().id())) else {
            return Ok(());
        };
        let pass = pass.wgpu_pass();
        let clip =
            |pass: &mut wgpu::RenderPass, to: URect| pass.set_scissor_rect(to.min.x, to.min.y, to.width(), to.height());
        pass.set_pipeline(&blend.pipeline);
        pass.set_bind_group(0, &blend.bind_group, &[]);
        clip(pass, blend.area);
        pass.draw(0..3, 0..1);
        clip(pass, blend.viewport);
        Ok(())
    }
}

fn pipeline(device: &wgpu::Device, format: wgpu::TextureFormat, samples: u32) -> wgpu::RenderPipeline {
    let label = Some("springfield composite");
    let source = wgpu::ShaderSource::Wgsl(shader!("render/composite").into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: default(),
            targets: &[Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })],
        }),
        primitive: default(),
        // Bevy's 2D cameras have the same format, and in both a greater depth is nearer.
        depth_stencil: Some(wgpu::DepthStencilState {
            format: CORE_3D_DEPTH_FORMAT,
            depth_write_enabled: Some(false),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: default(),
            bias: default(),
        }),
        multisample: wgpu::MultisampleState { count: samples, ..default() },
        multiview_mask: None,
        cache: None,
    })
}
