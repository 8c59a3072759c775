# shellcheck shell=bash
# Builds the programs of docs/go-and-java.md, and the speakers in go/ and java/, under $PEERS.
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib.sh"

PEERS=$WORK/interop
export PKG_CONFIG_PATH=$PEERS/prefix/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}

# Each of the page's programs names its file in its first line.
write_sources() {
    local page=$ROOT/docs/go-and-java.md name language
    rm -rf "$PEERS"/{go,java}
    cp -r "$ROOT"/tests/interop/{go,java} "$PEERS"
    while read -r name; do
        language=${name##*.}
        mkdir -p "$(dirname "$PEERS/$language/$name")"
        sed -n "\\|^// $name\$|,/^\`\`\`/p" "$page" | sed '$d' >"$PEERS/$language/$name"
    done < <(sed -nE '/^```(go|java)$/{n;s|^// ||p}' "$page")
}

# Lays out the sources, and installs the C library that they call.
prepare_peers() {
    mkdir -p "$PEERS"
    need_command go golang-go
    need_command javac default-jdk-headless
    once interop-sources "$PEERS/.sources" "$(peer_sources)" write_sources
    build_c release all
    locked cmake-release cmake --install "$WORK/cmake/release" --prefix "$PEERS/prefix" >/dev/null
}

peer_sources() { fingerprint docs/go-and-java.md tests/interop/go tests/interop/java; }

# run_go build|vet [FLAG...]: most of the time goes into Go's own library, so nothing is optimised.
run_go() {
    locked interop-go env -C "$PEERS/go" CGO_ENABLED=1 CGO_CFLAGS=-O0 GOGC=800 \
        go "$@" -buildvcs=false -gcflags='all=-N -l -dwarf=false' ./...
}

# Ivy fetches the jars alone, where Maven would first fetch its own plugins.
fetch_jars() {
    need_debian ivy
    java -XX:TieredStopAtLevel=1 -jar /usr/share/java/ivy.jar -warn -cache "$PEERS/ivy" \
        -ivy "$PEERS/java/ivy.xml" -sync -retrieve "$PEERS/jars/[artifact].[ext]" >&2
}

compile_java() {
    once interop-jars "$PEERS/.jars" "$(<"$PEERS/java/ivy.xml")" fetch_jars
    once interop-java "$PEERS/.classes" "$(peer_sources)" javac -J-XX:TieredStopAtLevel=1 \
        -Xlint:all -Werror -cp "$PEERS/jars/*" -d "$PEERS/java/classes" "$PEERS"/java/*.java
}
