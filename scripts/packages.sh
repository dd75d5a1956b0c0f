# The system packages that the scripts need, and their installation. Source it from bash.
# shellcheck shell=bash disable=SC2034

DRIVER_PACKAGES=(libvulkan1 mesa-vulkan-drivers)
WINDOW_PACKAGES=(libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0)
TEST_PACKAGES=(vulkan-validationlayers xvfb xdotool)
C_HOST_PACKAGES=(cmake make pkg-config glslc libvulkan-dev libglm-dev libpng-dev)
# Some Ubuntu releases have none of these.
RENDERDOC_PACKAGES=(renderdoccmd python3-renderdoc)

say() { printf 'zonelight: %s\n' "$*" >&2; }

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$1" 2>/dev/null) == *[ih]i* ]]; }

apt_as_root() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 -qq "$@")
    if ((EUID == 0)); then
        "${command[@]}"
    elif command -v sudo >/dev/null; then
        sudo "${command[@]}"
    else
        say "there is no sudo here. As root, run: apt-get $*"
        exit 1
    fi
}

# Once a run. One broken source should not stop the others from being used.
update_lists() {
    [[ -z ${lists_are_fresh-} ]] || return 0
    lists_are_fresh=1
    say "a system package is missing, so updating apt's lists"
    apt_as_root update || say "some lists could not be updated"
}

# Whether each package is installed or can be. Without apt that cannot be known, and is assumed.
are_offered() {
    has_apt || return 0
    local package
    for package; do
        is_installed "$package" && continue
        update_lists
        [[ $(LC_ALL=C apt-cache policy "$package") == *"Candidate: "[0-9]* ]] || return 1
    done
}

# Installs those that are missing. Without apt, it lists them all.
need() {
    if ! has_apt; then
        say "this needs your system's equivalents of Debian's $*"
        return
    fi
    local package missing=()
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    update_lists
    say "installing ${missing[*]}"
    apt_as_root install -y --no-install-recommends "${missing[@]}" >/dev/null
}

need_build_tools() {
    if ! command -v cargo >/dev/null; then
        say "cargo was not found. Install Rust with rustup."
        exit 1
    fi
    if [[ -n ${SHADERC_LIB_DIR-}${VULKAN_SDK-} ]]; then
        need g++
    elif are_offered libshaderc-dev; then
        need g++ libshaderc-dev
    else
        say "this release has no libshaderc-dev, so the first build compiles shaderc, which is slow"
        need g++ cmake make git python3
    fi
}
