//! Parameters that can change after their dispatches were made.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::allocation::Allocation;
use super::{Buffer, Scalar};

/// Values by name, and where each lies in the dispatches that [took](super::Binder::adjustable) it. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Adjustable(Arc<Mutex<Vec<Parameter>>>);

struct Parameter {
    name: String,
    value: Scalar,
    /// Each uniform buffer that has it, and its word there.
    places: Vec<(Weak<Allocation>, usize)>,
}

impl Adjustable {
    /// The dispatches that have a value get the new one with the next submit.
    pub(crate) fn set(&self, name: &str, value: impl Into<Scalar>) {
        let (mut parameters, value) = (self.0.lock(), value.into());
        match parameters.iter_mut().find(|parameter| parameter.name == name) {
            None => parameters.push(Parameter { name: name.into(), value, places: Vec::new() }),
            Some(parameter) if parameter.value.bits() == value.bits() => {}
            Some(parameter) => {
                parameter.value = value;
                for (uniform, word) in parameter.places.iter().filter_map(|(at, word)| Some((at.upgrade()?, word))) {
                    uniform.gpu.write(&uniform.buffer, 4 * *word as u64, bytemuck::bytes_of(&value.bits()));
                }
            }
        }
    }

    pub(super) fn get(&self, name: &str) -> Option<Scalar> {
        self.0.lock().iter().find(|parameter| parameter.name == name).map(|parameter| parameter.value)
    }

    /// Notes that `uniform` has `bits` for `name`. A dispatch that was given a value of its own keeps that.
    pub(super) fn follow(&self, name: &str, bits: u32, uniform: &Buffer<u32>, word: usize) {
        if let Some(parameter) = self.0.lock().iter_mut().find(|it| it.name == name && it.value.bits() == bits) {
            parameter.places.retain(|(uniform, _)| uniform.strong_count() > 0);
            parameter.places.push((uniform.downgrade(), word));
        }
    }
}
