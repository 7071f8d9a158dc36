//! A kernel's source: WGSL fragments joined under a generated header.

use std::borrow::Cow;

/// The text of a file in `shaders/`.
macro_rules! shader {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $name, ".wgsl"))
    };
}

/// One of the project's own kernels, named after its file, with the fragments that it uses.
macro_rules! kernel {
    ($name:literal $(, $fragment:literal)*) => {
        $crate::gpu::Kernel::new($name, $crate::gpu::shader!($name))
            .trusted()$(.with($crate::gpu::shader!($fragment)))*
    };
}

pub(crate) use {kernel, shader};

/// A value for a kernel's constant or parameter. Callers pass plain numbers, and never name this type.
#[derive(Clone, Copy, Debug)]
pub enum Scalar {
    /// As a parameter, it is a `u32` of 0 or 1.
    Bool(bool),
    U32(u32),
    I32(i32),
    F32(f32),
}

impl Scalar {
    pub(super) fn bits(self) -> u32 {
        match self {
            Self::Bool(value) => value.into(),
            Self::U32(value) => value,
            Self::I32(value) => value.cast_unsigned(),
            Self::F32(value) => value.to_bits(),
        }
    }
}

macro_rules! scalar_from {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Scalar {
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        }
    )*};
}
scalar_from!(bool => Bool, u32 => U32, i32 => I32, f32 => F32);

/// WGSL with one compute entry point.
///
/// Resources need no `@group` or `@binding`: they are bound by name, and the members of a uniform struct of scalars
/// are set by name. A branch on a [constant](Kernel::constant) is removed before compiling, with the resources that only
/// it uses. Every kernel can call `group_index` and `idle` and read `control`, and starts like this:
///
/// ```wgsl
/// @compute @workgroup_size(256)
/// fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
///     let group = group_index(id);
///     if idle(group) { return; }
/// }
/// ```
///
/// Barriers may follow. Browsers and FXC refuse one that depends on the lane, on workgroup memory or on writable storage,
/// which `control` is after [`writes_control`](Kernel::writes_control). `idle` depends on none of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    pub(super) name: Cow<'static, str>,
    pub(super) trusted: bool,
    pub(super) unchecked: bool,
    fragments: Vec<Cow<'static, str>>,
    writes_control: bool,
}

impl Kernel {
    /// A kernel that goes by `name` in errors, profiles and GPU debuggers.
    pub fn new(name: impl Into<Cow<'static, str>>, source: impl Into<Cow<'static, str>>) -> Self {
        let fragments = vec![source.into()];
        Self { name: name.into(), trusted: false, unchecked: false, fragments, writes_control: false }
    }

    /// Adds more WGSL. The order of declarations does not matter.
    pub fn with(mut self, fragment: impl Into<Cow<'static, str>>) -> Self {
        self.fragments.push(fragment.into());
        self
    }

    /// Declares a constant: a `bool`, `u32`, `i32` or `f32`. Each value makes a pipeline of its own, so sizes are
    /// better passed as parameters.
    pub fn constant(self, name: &str, value: impl Into<Scalar>) -> Self {
        let literal = match value.into() {
            Scalar::Bool(value) => format!("{value}"),
            Scalar::U32(value) => format!("{value}u"),
            Scalar::I32(value) => format!("i32({value})"),
            // The shortest digits of `f32::MAX` are past it, which WGSL forbids.
            Scalar::F32(value) => format!("{:e}f", f64::from(value)),
        };
        self.with(format!("const {name} = {literal};"))
    }

    /// Declares `name` as an alias of a WGSL type.
    pub(crate) fn alias(self, name: &str, wgsl_type: &str) -> Self {
        self.with(format!("alias {name} = {wgsl_type};"))
    }

    /// Lets the kernel set `control.stop`, `control.fault` and `control.residual`. This takes a storage binding.
    pub fn writes_control(mut self) -> Self {
        self.writes_control = true;
        self
    }

    /// Promises that every loop ends, whatever the buffers hold.
    pub(crate) fn trusted(mut self) -> Self {
        self.trusted = true;
        self
    }

    /// Promises of a trusted kernel that every index is in bounds, whatever the buffers hold.
    pub(crate) fn unchecked(mut self) -> Self {
        self.unchecked = true;
        self
    }

    /// The kernel's own text comes first, so that a compiler's line numbers are those of its file.
    pub(super) fn source(&self) -> String {
        let space = if self.writes_control { "storage, read_write" } else { "uniform" };
        format!("{}\n{}\nvar<{space}> control: Control;", self.fragments.join("\n"), shader!("lib/launch"))
    }
}
