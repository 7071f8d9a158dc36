//! Choosing an adapter by its index or its name.

use springfield::gpu::{Gpu, GpuOptions};

use crate::support::{Folder, assert_says, ends_with};

#[test]
fn an_index_opens_the_adapter_at_that_place_in_the_list() {
    let adapters = Gpu::adapters().unwrap();
    let open = |index| Gpu::open_with(GpuOptions::default().adapter_index(index));
    assert_eq!(open(adapters.len() - 1).unwrap().info(), adapters.last().unwrap());
    let error = open(adapters.len()).unwrap_err().to_string();
    assert_says(&error, &[&format!("no adapter {}", adapters.len()), &format!("0 for {}", adapters[0].name)]);
}

#[test]
fn the_flag_comes_before_our_variable_and_that_before_the_one_of_wgpu() {
    let folder = Folder::new();
    let run = |code, flag: &str, ours| {
        let mut command = folder.command(&format!("analyze edges.csv degree {flag}"));
        ends_with(code, command.env("SPRINGFIELD_ADAPTER", ours).env("WGPU_ADAPTER_NAME", "abacus")).err
    };
    assert_says(&run(0, "--adapter 0", "99"), &[&Gpu::adapters().unwrap()[0].name]);
    assert_says(&run(1, "--adapter 98", "0"), &["no adapter 98"]);
    assert_says(&run(1, "--adapter 9999", "0"), &["name contains \"9999\""]);
    assert_says(&run(1, "", "99"), &["no adapter 99"]);
    assert_says(&run(1, "", ""), &["abacus"]);
}
