# Sourced by .ci/mariadb and .ci/mysql: a database server on loopback, with TLS, and its data in a temporary folder.

data=$(mktemp -d)
server=
trap '[ -z "$server" ] || { kill "$server"; wait "$server"; }; rm -rf "$data"' EXIT
port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
password=$(python3 -c 'import secrets; print(secrets.token_hex(12))')
options=(--no-defaults --user="$(id -un)" --datadir="$data/db" --skip-name-resolve)

quietly() {
  "$@" >"$data/log" 2>&1 || { cat "$data/log"; exit 1; }
}

# make_authority NAME writes NAME.pem and NAME-key.pem. Every file is named as MySQL names its own.
make_authority() {
  quietly openssl req -x509 -newkey rsa:2048 -nodes -subj "/CN=$1" -out "$data/db/$1.pem" -keyout "$data/db/$1-key.pem"
}

# make_certificate NAME AUTHORITY DAYS [EXTENSION] writes NAME-cert.pem and NAME-key.pem.
make_certificate() {
  quietly openssl req -newkey rsa:2048 -nodes -subj "/CN=$1" -out "$data/request" -keyout "$data/db/$1-key.pem"
  printf '%s\n' basicConstraints=CA:FALSE "${4:-}" >"$data/extensions"
  quietly openssl x509 -req -in "$data/request" -CA "$data/db/$2.pem" -CAkey "$data/db/$2-key.pem" -CAcreateserial \
    -days "$3" -extfile "$data/extensions" -out "$data/db/$1-cert.pem"
}

# start_server COMMAND... needs the authority `ca`, and the certificates `server` and `client`.
start_server() {
  make_certificate named ca 30 subjectAltName=IP:127.0.0.1
  make_certificate expired ca 0
  make_authority other-ca
  make_certificate stranger other-ca 30
  cat >"$data/start.sql" <<SQL
CREATE USER tests@'127.0.0.1' IDENTIFIED BY '$password';
GRANT ALL ON *.* TO tests@'127.0.0.1' WITH GRANT OPTION;
SQL
  "$@" --bind-address=127.0.0.1 --port="$port" --socket="$data/db/socket" --pid-file="$data/pid" \
    --init-file="$data/start.sql" >"$data/server.log" 2>&1 &
  server=$!
  until grep -qs 'ready for connections' "$data/server.log"; do
    kill -0 "$server" || { server=; cat "$data/server.log"; exit 1; }
    sleep 0.2
  done
  export PETWRIGHT_TEST_MARIADB="mysql://tests:$password@127.0.0.1:$port" PETWRIGHT_TEST_DATA_FOLDER=$data/db
}

# The tests that need a server of either kind have `mariadb` in their names.
run_tests_or() {
  [ $# -gt 0 ] || set -- cargo test --locked --workspace --test it -- --ignored mariadb
  "$@"
}
