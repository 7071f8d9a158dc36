# Sourced by the other scripts. Each function installs what is missing, and says so.
# shellcheck shell=bash

cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Mesa complains without it.
export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}"

# add_packages REASON PACKAGE...
add_packages() {
    local reason=$1 as_root=()
    shift
    if ! command -v apt-get >/dev/null; then
        echo "$reason. Install your system's equivalent of Debian's $*, and run this again." >&2
        return 1
    fi
    echo "$reason: installing $*" >&2
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >/dev/null
}

need_c_compiler() {
    command -v cc >/dev/null || add_packages "zstd needs a C compiler" gcc libc6-dev
}

# need_adapter CARGO_FLAG...: builds the program, and asks it for adapters.
need_adapter() {
    local program adapters
    need_c_compiler
    program=$(cargo build --locked --bin springfield --message-format json-render-diagnostics "$@" |
        sed -n 's|.*"executable":"\([^"]*/springfield\)".*|\1|p')
    if ! adapters=$("$program" devices 2>/dev/null); then
        add_packages "No GPU was found, so Mesa's software Vulkan driver will do the work" mesa-vulkan-drivers libvulkan1
        adapters=$("$program" devices)
    fi
    echo "Using adapter ${adapters%%$'\n'*}" >&2
}

python=python3 venv=.venv

# need_python PACKAGE...: installs them in .venv, and puts that first on the PATH.
need_python() {
    if [ ! -x $venv/bin/pip ]; then
        "$python" -c 'import ensurepip' 2>/dev/null || add_packages "The checks need Python" python3 python3-venv
        "$python" -c 'import sys; sys.exit("The checks need Python 3.11." if sys.version_info < (3, 11) else 0)'
        "$python" -m venv $venv
    fi
    echo "Making sure that $venv has $*" >&2
    $venv/bin/pip install --quiet --disable-pip-version-check --no-compile "$@"
    export PATH="$PWD/$venv/bin:$PATH"
}

# Has `need_python` use Python 3.12 or later, in an environment of its own. The newest networkx and scanpy need that.
use_newer_python() {
    for python in python3 python3.1{2,3,4} "$(pyenv root 2>/dev/null)"/versions/3.1[2-9]*/bin/python3; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 12))' 2>/dev/null; then
            venv=.venv/newer
            return
        fi
    done
    echo "These checks need Python 3.12 or later. Install it, and run this again." >&2
    return 1
}

# build_python_module CARGO_FLAG...: with the tests' flags and an example's dependencies, so that nothing is built twice.
build_python_module() {
    local library module=python/springfield_graph/_native.abi3.so
    need_c_compiler
    library=$(cargo build --locked --workspace --profile test --features petgraph --lib --example own_algorithm \
        --message-format json-render-diagnostics "$@" | sed -nE 's#.*"([^"]*/libspringfield_python\.(so|dylib))".*#\1#p')
    # A new file, since a process that has loaded the old one would crash.
    rm -f "$module"
    cp "$library" "$module"
    # networkx finds its backends in the metadata of installed packages.
    mkdir -p python/springfield_graph.dist-info
    printf 'Name: springfield-graph\nVersion: 0\n' >python/springfield_graph.dist-info/METADATA
    sed -n '/^\[project\.entry-points/,/^$/{s/project\.entry-points\.//;s/"//g;p;}' pyproject.toml \
        >python/springfield_graph.dist-info/entry_points.txt
}

need_virtual_display() {
    if [ "$(uname)" = Linux ] && ! { command -v Xvfb && command -v xdotool && has_libraries xkbcommon-x11 Xcursor Xi X11-xcb; } >/dev/null; then
        add_packages "The viewer's tests need a virtual display" xvfb xdotool libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1
    fi
}

has_libraries() {
    local name
    for name; do
        /sbin/ldconfig -p | grep "lib$name\.so" || return 1
    done
}

need_blas_testers() {
    if [ "$(uname)" = Linux ] && [ -z "${NETLIB_TESTERS:-}" ] && ! compgen -G '/usr/lib/*/blas/xblat3s' >/dev/null; then
        add_packages "The BLAS tests run Netlib's testers" libblas-test
    fi
}

need_graphviz() {
    command -v dot >/dev/null || add_packages "The tests open our DOT files in Graphviz" graphviz
}

need_poppler() {
    command -v pdftotext >/dev/null || add_packages "The tests read our PDF files with poppler" poppler-utils
}

need_fonts() {
    if [ "$(uname)" = Linux ] && ! { fc-list :lang=ar | grep . && fc-list :lang=zh-cn | grep .; } >/dev/null 2>&1; then
        add_packages "The tests draw Arabic and Chinese" fontconfig fonts-dejavu-core fonts-wqy-microhei
    fi
}

# Installs a browser, and in web/node_modules the tools that check the page.
need_web_tools() {
    command -v npm >/dev/null || add_packages "The page's checks need Node.js" nodejs npm
    command -v "${CHROMIUM:-chromium}" >/dev/null || add_packages "The page's tests need a browser" chromium
    if [ ! web/node_modules/.package-lock.json -nt web/package-lock.json ]; then
        echo "Installing the packages of web/package-lock.json" >&2
        npm ci --prefix web --no-audit --no-fund --ignore-scripts --loglevel error
    fi
}

# Sets `swiftshader` to the manifest of Chromium's driver, and `other_drivers` to a folder with a newer lavapipe than
# Debian's and with Vulkan's validation layer.
need_other_drivers() {
    swiftshader=${SWIFTSHADER:-/usr/lib/chromium/vk_swiftshader_icd.json} other_drivers=$PWD/.venv/drivers
    [ -f "$swiftshader" ] || add_packages "SwiftShader comes with Chromium, or SWIFTSHADER names its manifest" chromium
    has_libraries vulkan >/dev/null || add_packages "The drivers need Vulkan's loader" libvulkan1
    [ ! -f "$other_drivers/lib/libVkLayer_khronos_validation.so" ] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "The newer lavapipe and the validation layer come from conda-forge. Install micromamba, and run this again." >&2
        return 1
    fi
    echo "Installing lavapipe and the validation layer in $other_drivers" >&2
    micromamba create --quiet --yes --prefix "$other_drivers" --override-channels --channel conda-forge \
        mesa-lavapipe=26 vulkan-validation-layers=1.4
}

web_tools="${CARGO_TARGET_DIR:-$PWD/target}/web-tools"

# Where rustup cannot add the target, conda-forge's Rust takes the place of the system's on the PATH.
need_wasm_compiler() {
    local target=wasm32-unknown-unknown
    need_c_compiler
    { command -v clang && command -v llvm-ar; } >/dev/null || add_packages "zstd needs clang for WebAssembly" clang llvm
    export PATH="$web_tools/rust/bin:$PATH"
    if [ -d "$(rustc --print target-libdir --target $target)" ] || rustup target add $target; then
        return
    elif ! command -v micromamba >/dev/null; then
        echo "Rust has no target $target. Install rustup or micromamba, and run this again." >&2
        return 1
    fi
    echo "Installing conda-forge's Rust, which has the target $target, in $web_tools" >&2
    micromamba create --quiet --yes --prefix "$web_tools/rust" --override-channels --channel conda-forge \
        rust=1.96 rust-std-$target=1.96
    hash -r
}

# The tool must be of the same version as the crate.
need_wasm_bindgen() {
    local version
    version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/.*"\(.*\)"/\1/p;}' Cargo.lock)
    export PATH="$web_tools/bin:$PATH"
    if [ "$(wasm-bindgen --version 2>/dev/null)" != "wasm-bindgen $version" ]; then
        echo "Installing wasm-bindgen $version in $web_tools" >&2
        cargo install --quiet --debug --root "$web_tools" --version "$version" --bin wasm-bindgen wasm-bindgen-cli
        hash -r
    fi
}

# What the Python package converts from and to, and what tests it.
need_python_libraries() {
    need_python 'networkx>=3.4,<4' 'igraph>=0.11,<2' numpy scipy pandas polars pyarrow 'pytest>=9' \
        'dask[dataframe,distributed]' "$@"
}

need_test_tools() {
    need_python_libraries
    need_graphviz
    need_poppler
    need_fonts
    need_blas_testers
}
