# shellcheck shell=bash
# Shared by the scripts in tools/, which source it: package installation, toolchain checks and the build.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

declare -A PACKAGES=(
  [build]="libc6-dev ninja-build pkg-config libuv1-dev liblua5.4-dev libsqlite3-dev libsodium-dev libglib2.0-dev
    libjansson-dev zlib1g-dev libssl-dev libwslay-dev libhttp-parser-dev libjs-codemirror"
  [test]="libcmocka-dev python3 inetutils-telnet openssl tintin++ chromium chromium-driver python3-selenium"
  [lint]="git clang-22 clang-format-22 clang-tidy-22 lua-check black flake8 mypy shellcheck shfmt"
  [fuzz]="clang-22 libclang-rt-22-dev llvm-22"
  [package]="dpkg-dev file"
  [bench]="python3"
)

die() {
  printf '%s\n' "$@" >&2
  exit 1
}

# install_packages GROUP...
install_packages() {
  local group package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed for you. Debian's names for what is needed:" >&2
    for group; do echo "  ${PACKAGES[$group]}" >&2; done
    return
  fi
  for group; do
    for package in ${PACKAGES[$group]}; do
      [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "Installing ${missing[*]}" >&2
  { "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends "${missing[@]}"; } >&2 ||
    die "Could not install the packages. As root, run this, and then try again:" \
      "  apt-get update && apt-get install ${missing[*]}"
}

# require_version NAME MINIMUM_VERSION COMMAND...: exits unless COMMAND prints MINIMUM_VERSION or a later version.
# Debian 12's own GCC, CMake and Node.js are too old, so these scripts never install them.
require_version() {
  local version
  version=$("${@:3}" 2>/dev/null | grep -oE '[0-9]+(\.[0-9]+)+' | head -n 1) || true
  [[ $version ]] || die "Belfry needs $1 $2 or later, but $3 was not found. Install it, and then try again."
  printf '%s\n' "$2" "$version" | sort --version-sort --check=quiet ||
    die "Belfry needs $1 $2 or later, but $(command -v "$3") is version $version."
}

require_c_toolchain() {
  require_version GCC 16 "${CC:-gcc}" -dumpfullversion
  require_version CMake 4.4 cmake --version
}

require_node() {
  require_version Node.js 26 node --version
}

# configure PRESET [CMAKE_OPTION...]: PRESET is a name in CMakePresets.json.
configure() {
  require_c_toolchain
  CC=${CC:-gcc} cmake -S "$ROOT" --preset "$1" --log-level=WARNING "${@:2}" >/dev/null
}

# build_release TARGET...: builds in build/, as a user does.
build_release() {
  configure release
  cmake --build "$ROOT/build" --target "$@" >&2
}
