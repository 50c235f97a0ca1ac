# shellcheck shell=bash
# The web page is built into web/built/, which is committed, so only changing it needs Node.

web_stamp() (
  cd web || exit
  find src styles build.mjs package-lock.json page.html page.svg -type f ! -name '.*' |
    LC_ALL=C sort | xargs sha256sum | sha256sum | cut -d ' ' -f 1
)

build_web() {
  [[ $(web_stamp) != "$(cat web/built/stamp 2>/dev/null)" ]] || return 0
  echo "dev: the web page's source changed, so building it" >&2
  install_packages_of web
  (cd web && node build.mjs)
  web_stamp >web/built/stamp
}

run_prettier() {
  install_packages_of web
  (cd web && node_modules/.bin/prettier --log-level warn --print-width 100 "$1" \
    src styles build.mjs '../guest/node/**/*.{ts,mjs}' ../fuzz/*.js)
}
