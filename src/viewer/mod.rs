//! The viewer: a Bevy app that shows one layout of a scene and lets the user steer it.

mod app;
mod camera;
mod hud;
mod keys;
mod panel;
mod pointer;
mod reload;
mod save;
mod search;
mod state;
mod tuning;

pub(crate) use app::Viewer;
pub(crate) use state::Terminal;
