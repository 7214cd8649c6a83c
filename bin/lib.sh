# shellcheck shell=bash
# What the commands in this folder share. They set `root`, or run in it.

root=${root:-$PWD}

require_maven() {
  command -v mvn > /dev/null || { echo "Building Baton needs Maven 3.8 or later and JDK 17 or later" >&2; exit 1; }
}

# Builds a module, given with its jar, if the sources have changed.
build() {
  local module=$1 jar=$2
  if [[ ! -f $jar || -n $(find "$root" \( -name target -o -name node_modules -o -name '.?*' \) ! -path "$root" -prune -o \
    \( -name pom.xml -o -path '*/src/main/*' \) -newer "$jar" -print -quit) ]]; then
    require_maven
    echo "Building Baton..." >&2
    (cd "$root" && mvn --batch-mode --quiet -Dquick -DskipTests --projects "$module" --also-make package) >&2
    touch "$jar"
  fi
}

# Sets BATON_SERVER. On Debian without a server, it unpacks one into .cache, which needs no root.
find_server() {
  BATON_SERVER=${BATON_SERVER:-$(command -v redis-server || command -v valkey-server || true)}
  if [[ -z $BATON_SERVER ]]; then
    BATON_SERVER=$root/.cache/redis/redis-server
    [[ -x $BATON_SERVER ]] || unpack_server "$root/.cache/redis"
  fi
  export BATON_SERVER
}

unpack_server() (
  command -v apt-get > /dev/null || { echo "Install redis-server, or set BATON_SERVER to a server's path" >&2; exit 1; }
  echo "Fetching Debian's Redis into $1" >&2
  mkdir -p "$1/lists/partial" "$1/cache" && cd "$1" || exit
  apt=(apt-get -qq -o "Dir::State::Lists=$1/lists" -o "Dir::Cache=$1/cache" -o Debug::NoLocking=1)
  "${apt[@]}" update
  "${apt[@]}" download redis-tools libjemalloc2 liblzf1 libatomic1
  for package in ./*.deb; do dpkg -x "$package" .; done
  # One program does all the jobs, and goes by the name that it is started under.
  mv usr/bin/redis-check-rdb usr/bin/redis-server
  cat > redis-server << 'SCRIPT'
#!/bin/sh
here=$(dirname "$0")
LD_LIBRARY_PATH=$(echo "$here"/usr/lib/*-linux-*) exec "$here/usr/bin/redis-server" "$@"
SCRIPT
  chmod +x redis-server
)
