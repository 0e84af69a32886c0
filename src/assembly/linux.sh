#!/usr/bin/env bash
# Makes NAME-linux-ARCH.tar.gz from NAME-bin.tar.gz, by adding a runtime that is cut from a JDK. Maven runs it in target/.
#
#   linux.sh NAME JDK
set -euo pipefail
name=$1
jdk=$2

# Users' functions may need any of java.se. The others are what Hadoop, Kerberos, TLS and the master's page use.
modules=java.se,jdk.charsets,jdk.crypto.ec,jdk.httpserver,jdk.localedata,jdk.management,jdk.naming.dns,jdk.net
modules+=,jdk.security.auth,jdk.security.jgss,jdk.unsupported,jdk.zipfs

# The same JDK gives the same archive, so clusters need not fetch it again for a new build.
pack() {
  tar --sort=name --mtime=2026-01-01 --owner=0 --group=0 --numeric-owner -c "$@"
}

recipe=$(cat "$jdk/release" "${BASH_SOURCE[0]}" | cksum)
if [ ! -f runtime/recipe ] || [ "$(<runtime/recipe)" != "$recipe" ]; then
  rm -rf runtime
  "$jdk/bin/jlink" --add-modules "$modules" --strip-java-debug-attributes --no-header-files --no-man-pages \
    --output runtime/tenon-java
  # Without its archive of classes, every JVM would start more slowly.
  runtime/tenon-java/bin/java -Xshare:dump >/dev/null
  pack -C runtime/tenon-java . | gzip -n -3 >runtime/tenon-java.tar.gz
  echo "$recipe" >runtime/recipe
fi

rm -rf linux
mkdir linux
tar -xzf "$name-bin.tar.gz" -C linux
# The client runs the folder, and containers get the archive.
cp -al runtime/tenon-java runtime/tenon-java.tar.gz "linux/$name/lib"
lib=linux/$name/lib
TENON_JAVA_HOME='' "linux/$name/bin/archive-classes" --containers
compgen -G "$lib/tenon-classes-*.tar.gz" >/dev/null || { cat "$lib/archive-classes.log" >&2 && exit 1; }
rm "$lib/archive-classes.log"
pack -C linux "$name" | gzip -n -1 >"$name-linux-$(uname -m).tar.gz"
rm -rf linux
