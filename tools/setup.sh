# shellcheck shell=bash
# Sourced by ./run. Installs what the manifests beside it pin, once, and puts it on PATH.
# Checkouts share one tools folder, so a second clone builds from the compiler cache.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export EZMAP_TOOLS=${EZMAP_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/ezmap}
export EZMAP_DATA=${EZMAP_DATA:-$root/../shared/data}

fail() {
    echo "run: $*" >&2
    exit 1
}

# once STAMP KEY COMMAND...: runs the command unless it has already succeeded with this key.
once() {
    local stamp=$1 key=$2
    shift 2
    [[ -f $stamp && $(<"$stamp") == "$key" ]] && return
    "$@"
    printf '%s' "$key" >"$stamp"
}

install_environment() {
    local prefix=$1 manifest=$2 conda
    conda=$(command -v micromamba || command -v mamba || command -v conda) ||
        fail "install micromamba, mamba or conda first"
    echo "Installing the tools of ${manifest#"$root"/}"
    rm -rf "$prefix"
    "$conda" env create --yes --quiet --prefix "$prefix" --file "$manifest"
}

# use_environment NAME MANIFEST
use_environment() {
    once "$EZMAP_TOOLS/$1.stamp" "$(grep -v '^#' "$2")" install_environment "$EZMAP_TOOLS/$1" "$2"
}

debian_mirror() {
    [[ -f /usr/share/keyrings/debian-archive-keyring.gpg ]] && command -v dpkg-source >/dev/null &&
        apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$'
}

# apt-get on lists of its own, so that it needs no root and leaves the system's alone.
apt_sources() {
    local state=$EZMAP_TOOLS/apt
    apt-get -qq -o Dir::Etc::sourcelist="$state/sources.list" -o Dir::Etc::sourceparts="$state/none" \
        -o Dir::State::lists="$state/lists" -o Dir::Cache="$state/cache" "$@"
}

fetch_source() {
    local name=$1 package=$2 version=$3 folder=$4 upstream=$5 tag=$6 mirror work
    local target=$EZMAP_TOOLS/sources/$name
    echo "Fetching $name"
    work=$(mktemp -d "$EZMAP_TOOLS/fetch.XXXXXX")
    if mirror=$(debian_mirror); then
        mkdir -p "$EZMAP_TOOLS"/apt/{lists/partial,cache/archives/partial,none}
        echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" \
            >"$EZMAP_TOOLS/apt/sources.list"
        apt_sources update 2>"$work/log" || fail "$(<"$work/log")"
        (cd "$work" && apt_sources source --only-source "$package" >log 2>&1) || fail "$(<"$work/log")"
        [[ -d $work/$package-$version ]] || fail "Debian trixie no longer has $package $version"
        folder=$package-$version/$folder
    else
        git init --quiet "$work/clone"
        git -C "$work/clone" fetch --quiet --depth 1 "$upstream" "$tag"
        git -C "$work/clone" checkout --quiet FETCH_HEAD
        folder=clone
    fi
    rm -rf "$target"
    mv "$(realpath "$work/$folder")" "$target"
    rm -rf "$work"
}

# The page may see these libraries' headers, but none of the native ones that lie beside them.
link_portable_headers() {
    mkdir -p "$EZMAP_TOOLS/include"
    ln -sfn "$EZMAP_TOOLS"/env/include/{boost,nlohmann,fmt} "$EZMAP_TOOLS/include/"
}

# At once, while conda's package cache still holds them.
gather_licences() {
    (cd "$root" && node tools/licences.js) >"$EZMAP_TOOLS/THIRD_PARTY_LICENSES"
}

set_up_compilers() {
    mkdir -p "$EZMAP_TOOLS/sources"
    use_environment env "$root/tools/environment.yml"
    use_environment extra "$root/tools/environment-extra.yml"
    link_portable_headers
    local line fields
    while read -r line; do
        read -ra fields <<<"$line"
        once "$EZMAP_TOOLS/sources/${fields[0]}.stamp" "${fields[*]}" fetch_source "${fields[@]}" </dev/null
    done < <(grep '^[a-z]' "$root/tools/sources.txt")

    export PATH=$EZMAP_TOOLS/env/bin:$PATH:$EZMAP_TOOLS/extra/bin
    export CLANG_FORMAT=$EZMAP_TOOLS/extra/bin/clang-format CLANG_TIDY=$EZMAP_TOOLS/extra/bin/clang-tidy
    export EM_CONFIG=$root/tools/emscripten_config EM_CACHE=$EZMAP_TOOLS/emscripten-cache
    export CCACHE_DIR=$EZMAP_TOOLS/ccache CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1
    export CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime,pch_defines,time_macros CCACHE_PCH_EXTSUM=1
    once "$EZMAP_TOOLS/licences.stamp" "$(cat "$root"/tools/{environment.yml,sources.txt})" gather_licences
}

set_up_node_packages() {
    once "$root/node_modules/.stamp" "$(cksum <"$root/package-lock.json")" \
        npm ci --prefix "$root" --silent --ignore-scripts
}

# Tests use the system's browsers. Where apt and root allow, missing ones are installed.
set_up_browsers() {
    local missing=()
    [[ -n ${EZMAP_CHROMIUM:-} ]] || command -v chromium chromium-browser google-chrome >/dev/null ||
        missing+=(chromium)
    command -v firefox-esr firefox >/dev/null || missing+=(firefox-esr libegl1 libgl1 libgles2 libgl1-mesa-dri)
    command -v WebKitWebDriver >/dev/null || missing+=(webkit2gtk-driver)
    command -v Xvfb >/dev/null || missing+=(xvfb)
    [[ ${#missing[@]} == 0 ]] && return
    if [[ $(id -u) == 0 ]] && command -v apt-get >/dev/null; then
        echo "Installing ${missing[*]}"
        apt-get -qq update
        DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
    elif [[ ${missing[0]} == chromium ]]; then
        fail "install Chromium or Chrome, or name its program in EZMAP_CHROMIUM"
    fi
}
