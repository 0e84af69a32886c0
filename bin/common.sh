# shellcheck shell=bash
# What the scripts of this folder share. They set $root to the checkout or the unpacked tarball before they source it.
: "${root:?}"

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
[ ! -d "$root/lib/tenon-java" ] || java=$root/lib/tenon-java/bin/java
[ -z "${TENON_JAVA_HOME:-}" ] || java=$TENON_JAVA_HOME/bin/java
products=$root/target
[ ! -f "$root/lib/tenon.jar" ] || products=$root/lib
jar=$products/tenon.jar
hadoop_jars=$products/hadoop
[ -d "$hadoop_jars" ] || hadoop_jars=$products/lib

fail() {
  echo "${0##*/}: $1" >&2
  exit "${2:-1}"
}

# Asking Java itself would take a start of its own.
java_release=
if java_path=$(command -v "$java"); then
  java_path=$(readlink -f "$java_path")
  java_home=${java_path%/bin/java}
  if [ -f "$java_home/lib/rt.jar" ] || [ -f "$java_home/jre/lib/rt.jar" ]; then
    java_release=8
  elif [ -f "$java_home/release" ]; then
    java_release=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$java_home/release")
  fi
fi
if [ -z "$java_path" ] || ((${java_release:-17} < 17)); then
  fail "Tenon needs Java 17 or later: use its Linux tarball, which brings its own, or name one in TENON_JAVA_HOME."
fi

# Java 17 decodes arguments and file names by the locale, and in the C locale loses every character beyond ASCII.
# A locale that is named but not installed ends up as C too.
case $(locale charmap 2>&1) in
  *ANSI_X3.4* | *LC_ALL*) export LC_ALL=C.UTF-8 ;;
esac

# is_stale PRODUCT SOURCE...: whether the product is missing, or older than a source. Sources are relative to the checkout.
is_stale() {
  [ ! -f "$1" ] || [ -n "$(cd "$root" && find "${@:2}" -name target -prune -o -newer "$1" -print -quit)" ]
}

# build NAME PRODUCT MAVEN_ARGUMENT...: leaves standard input and output alone, since they carry scripts and rows.
build() {
  command -v mvn >/dev/null || fail "$1 must be built first, and that needs Maven (mvn) on the PATH."
  echo "Building $1..." >&2
  (cd "$root" && mvn --batch-mode --quiet -Dassembly.skipAssembly "${@:3}" >&2 </dev/null) || fail "The build failed."
  touch "$2"
}

# Builds target/tenon.jar and target/lib, unless they are newer than their sources.
build_jar_if_stale() {
  if is_stale "$jar" pom.xml src/main; then
    build Tenon "$jar" -Dquick -Dmaven.test.skip package
  fi
}

# Builds the jar and the dev cluster, which is among the test classes, unless they are newer than the given folders.
build_if_stale() {
  local cluster=$root/target/test-classes/dev/tenon/cluster/DevCluster.class
  if is_stale "$cluster" pom.xml "$@" || [ ! -f "$jar" ]; then
    build "Tenon and the dev cluster" "$cluster" -Dquick -DskipTests package
  fi
  build_jar_if_stale
}
