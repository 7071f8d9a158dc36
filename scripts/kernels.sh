# The steps of scripts/check_kernels, which the CI scripts also take.
# shellcheck shell=bash

export TRANSLATIONS=$PWD/target/translations

# From now on, debug builds save each kernel that they compile.
gather_kernels() {
    export SPRINGFIELD_KERNEL_SOURCES=$TRANSLATIONS/sources
    rm -rf "$TRANSLATIONS"/{sources,kernels}
    mkdir -p "$SPRINGFIELD_KERNEL_SOURCES"
}

# translator CARGO_TEST_FLAG...
translator() {
    cargo test --quiet --locked --manifest-path tests/translations/Cargo.toml --target-dir "$TRANSLATIONS" "$@"
}

# check_gathered_kernels TEST_FLAG...
check_gathered_kernels() {
    local status=0
    translator -- "$@" || status=$?
    node --test-reporter=spec web/tests/kernels.js || status=$?
    return $status
}
