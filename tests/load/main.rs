//! The engine under strain: many jobs, many threads, too little memory, a lost device and very long work.

mod changes;
mod churn;
mod faults;
mod heap;
mod long_work;
mod loop_cap;
mod memory;
mod tasks;

use parking_lot::{RwLock, RwLockReadGuard};

/// A test that measures the memory of the process needs it to itself.
static PROCESS: RwLock<()> = RwLock::new(());

fn share_process() -> RwLockReadGuard<'static, ()> {
    PROCESS.read()
}
