# What every step starts with.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The first list holds on every target. The second needs a stack that grows.
behaviour=(-p tco-tests --test={alive,asynchronous,attributes,callee,calls,deep,macros,soundness,threaded,types})
growth=(--test grow --test segments)

# Runs the rest of the line with the Rust of the environment $1.
with_rust() {
    PATH=$root/target/$1/bin:$PATH CARGO_TARGET_DIR=target/$1-build "${@:2}"
}

# Installs the packages in the rest of the line as the environment $1.
install() {
    [ -d "target/$1" ] || micromamba create --yes --quiet --prefix "$root/target/$1" --channel conda-forge "${@:2}"
}

install_oldest_rust() {
    install oldest-rust rust=1.86 rust-std-wasm32-unknown-unknown=1.86 nodejs
}

# A Rust with the source of std, and what AArch64 needs.
install_other_rust() {
    install other-rust rust=1.94 rust-src=1.94 gcc_impl_linux-aarch64 qemu-execve-aarch64 \
        rust-std-{aarch64-unknown-linux-gnu,x86_64-pc-windows-msvc,aarch64-apple-darwin}=1.94
    sysroot=$root/target/other-rust/lib/rustlib
    rust_source=$sysroot/src/rust
}

# Installs Debian's packages in the rest of the line, unless they are there.
install_debian() {
    dpkg --status "$@" >/dev/null 2>&1 && return
    apt-get update --quiet
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends "$@"
}

# `cargo test` for the target $1, whose std is built from source.
test_with_own_std() {
    RUSTC_BOOTSTRAP=1 with_rust other-rust cargo test -Zbuild-std --target "$@"
}
