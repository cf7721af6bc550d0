# shellcheck shell=bash
# What tools/quickstart and tools/test share. They source this file from the root of the checkout.

build=${SHOAL_BUILD_DIR:-build}
build_packages=(gcc libc6-dev cmake ninja-build pkg-config libhdf5-dev libxxhash-dev libsundials-dev)
[[ ${CC:-} != clang ]] || build_packages+=(clang)

say() { printf '\n== %s\n' "$*"; }

die() {
    echo "error: $*" >&2
    exit 1
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs those of the Debian packages that are missing, and names them first.
need_packages() {
    if ! command -v apt-get >/dev/null; then
        say "This is neither Debian nor Ubuntu. Assuming that you have the likes of: $*"
        return
    fi
    local package missing=()
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
    done
    [ "${#missing[@]}" -gt 0 ] || return 0
    [ "$(id -u)" -eq 0 ] || command -v sudo >/dev/null ||
        die "there is no sudo; ask an administrator to run: apt-get install ${missing[*]}"
    say "Installing with apt-get: ${missing[*]}"
    as_root apt-get update -qq || echo "apt-get update failed; trying with the package lists as they are"
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# A folder that is configured already keeps its generator.
configure() {
    local generator=(-G Ninja)
    [ ! -f "$build/CMakeCache.txt" ] || generator=()
    cmake -S . -B "$build" "${generator[@]}" "$@"
}
