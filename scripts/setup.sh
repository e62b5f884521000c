# Sourced by ./dev and the other scripts. Each need_* function installs one tool if it is missing,
# or stops and says what to install. Tools that need no root go in the user's cache folder.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/wu-browser
toolchain=$cache/toolchain
target=${CARGO_TARGET_DIR:-$PWD/target}
wasm=wasm32-unknown-unknown
conda_rust=1.96.0
oldest_rust=$(sed -n 's/^rust-version = "1\.\(.*\)"/\1/p' Cargo.toml)
# The range that build/translate.rs accepts.
oldest_binaryen=121
newest_binaryen=132
oldest_node=20

PATH=$toolchain/bin:$cache/node_modules/.bin:$PATH:${CARGO_HOME:-$HOME/.cargo}/bin

step() { printf '\n== %s\n' "$*" >&2; }
fail() {
  printf '%s\n' "$*" >&2
  exit 1
}
has() { command -v "$1" >/dev/null; }

# Whether the first number after PREFIX in a tool's version is at least OLDEST: TOOL PREFIX OLDEST.
is_at_least() {
  local version
  version=$("$1" --version 2>/dev/null | sed -n "s/^$2\([0-9][0-9]*\).*/\1/p") || return
  [ "${version:-0}" -ge "$3" ]
}

conda_install() {
  step "Installing $* into $toolchain"
  local verb=create
  [ ! -d "$toolchain/conda-meta" ] || verb=install
  micromamba "$verb" --yes --quiet --prefix "$toolchain" --override-channels --channel conda-forge "$@"
  hash -r
}

# Installs Debian packages where that takes no password.
apt_install() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  has apt-get || fail "Install $* with your system's package manager, then run this again."
  if [ "$(id -u)" -ne 0 ]; then
    sudo -n true 2>/dev/null || fail "Run \`sudo apt-get install $*\`, then run this again."
    as_root=(sudo "${as_root[@]}")
  fi
  step "Installing $*"
  "${as_root[@]}" apt-get update -qq </dev/null || true
  "${as_root[@]}" apt-get install -qq --yes --no-install-recommends "$@" </dev/null >/dev/null ||
    fail "apt-get could not install $*. Install it another way, then run this again."
  hash -r
}

# need_program COMMAND PACKAGE...
need_program() { has "$1" || apt_install "${@:2}"; }

has_wasm_rust() {
  is_at_least rustc 'rustc 1\.' "$oldest_rust" && [ -d "$(rustc --print target-libdir --target $wasm)" ]
}

need_rust() {
  # On Windows, Rust brings its own linker or uses Microsoft's.
  [[ $OSTYPE =~ msys|cygwin ]] || need_program cc build-essential
  if has_wasm_rust; then
    return
  elif has micromamba; then
    conda_install "rust=$conda_rust" "rust-std-$wasm=$conda_rust"
  elif ! has rustup; then
    fail "Install Rust 1.$oldest_rust or later from https://rustup.rs, then run this again."
  elif is_at_least rustc 'rustc 1\.' "$oldest_rust"; then
    step "Adding Rust's $wasm target"
    rustup target add $wasm || fail "Run \`rustup target add $wasm\`, then run this again."
  else
    fail "Rust 1.$oldest_rust or later is needed. Run \`rustup update stable\`, then run this again."
  fi
}

need_linters() {
  if ! cargo clippy --version >/dev/null 2>&1 || ! cargo fmt --version >/dev/null 2>&1; then
    rustup component add clippy rustfmt || fail "Install clippy and rustfmt, then run this again."
  fi
}

need_actionlint() {
  if ! has actionlint; then
    has micromamba || fail "Install actionlint from https://github.com/rhysd/actionlint, then run this again."
    conda_install actionlint
  fi
}

is_tested_binaryen() {
  is_at_least "$1" "$1 version " $oldest_binaryen && ! is_at_least "$1" "$1 version " $((newest_binaryen + 1))
}

need_binaryen() {
  if is_tested_binaryen wasm-opt && is_tested_binaryen wasm2js; then
    return
  elif has micromamba; then
    conda_install "binaryen=$oldest_binaryen"
  else
    need_node
    step "Installing Binaryen into $cache"
    mkdir -p "$cache"
    npm install --prefix "$cache" --no-audit --no-fund --loglevel error binaryen@$newest_binaryen
    hash -r
  fi
}

need_node() {
  if is_at_least node v $oldest_node && has npm; then
    return
  fi
  has micromamba || fail "Install Node.js $oldest_node or later from https://nodejs.org, then run this again."
  conda_install nodejs=22
}

# need_packages FOLDER: its node_modules, as its lock file says.
need_packages() {
  need_node
  local installed=$1/node_modules/.package-lock.json
  if [ ! -e "$installed" ] || [ "$1/package-lock.json" -nt "$installed" ]; then
    step "Installing the packages of $1/package.json"
    (cd "$1" && npm ci --no-audit --no-fund --loglevel error)
  fi
}

need_chromium() {
  has chromium || has chromium-browser || [ -d /Applications/Chromium.app ] ||
    apt_install chromium fonts-liberation
}

need_firefox() {
  has firefox || has firefox-esr || [ -d /Applications/Firefox.app ] || apt_install firefox-esr
}

# need_python FOLDER REQUIREMENT...: an environment with just these.
need_python() {
  [ "$(cat "$1/installed" 2>/dev/null)" != "${*:2}" ] || return 0
  is_at_least python3 'Python 3\.' 10 || fail "Install Python 3.10 or later, then run this again."
  step "Installing ${*:2} into $1"
  python3 -m venv --clear "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check "${@:2}"
  printf '%s' "${*:2}" >"$1/installed"
}

# The Python applications of `./dev bench jobs`.
need_applications() {
  export WU_BROWSER_JOBS_PYTHON=$cache/jobs
  # shellcheck disable=SC2046
  need_python "$cache/jobs" $(cat bench/jobs/requirements.txt)
}

# The releases between which `./dev bench recipes` upgrades. The earlier ones need Python 3.10 or 3.11.
need_releases() {
  export WU_BROWSER_RELEASES=$cache/releases
  need_python "$cache/releases/django-3" 'django==3.2.*'
  need_python "$cache/releases/wagtail-4" 'wagtail==4.1.*'
  need_python "$cache/releases/wagtail-7" 'wagtail==7.*' 'django==5.2.*'
  [ -d "$cache/releases/node-red-3/node_modules/node-red" ] ||
    npm install --prefix "$cache/releases/node-red-3" --no-audit --no-fund --loglevel error node-red@3.1
}

# Redmine, WordPress and MediaWiki, which run from Debian's packages.
need_debian_applications() {
  local packages=(redmine redmine-sqlite wordpress wordpress-theme-twentytwentythree mariadb-server mediawiki
    php-cli php-mysql php-sqlite3 php-intl php-mbstring php-xml)
  dpkg -s "${packages[@]}" >/dev/null 2>&1 || apt_install "${packages[@]}"
}
