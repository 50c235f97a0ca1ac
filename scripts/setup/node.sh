# shellcheck shell=bash
# The toolchains and test runners of TypeScript and JavaScript.

install_npm() {
  command -v npm >/dev/null || install_packages nodejs npm
}

install_typescript() {
  command -v node >/dev/null || install_packages nodejs
  command -v tsc >/dev/null && return
  install_npm
  npm install --silent --prefix "$TOOLS/typescript" typescript@7
  link_tool "$TOOLS/typescript/node_modules/.bin/tsc"
}

# jest 29, since suites in use still call matchers that 30 removed. Exercism's presets are what the
# settings in its JavaScript and TypeScript exercises name. MBXP's tests import lodash.
install_jest() {
  command -v jest >/dev/null && return
  install_npm
  npm install --silent --prefix "$TOOLS/jest" jest@29 lodash@4 chai@4 core-js@3 \
    @babel/{core,preset-env}@7 \
    @babel/{preset-typescript,plugin-transform-modules-commonjs}@7 \
    @exercism/babel-preset-javascript@0.2 @exercism/babel-preset-typescript@0.6
  link_tool "$TOOLS/jest/node_modules/.bin/jest"
}

# The packages in the lock file of a folder.
install_packages_of() {
  install_npm
  cmp -s "$1/package-lock.json" "$1/node_modules/installed" && return
  (cd "$1" && npm ci --silent)
  cp "$1/package-lock.json" "$1/node_modules/installed"
}

node_driver_stamp() (
  cd guest/node || exit
  find . -name node_modules -prune -o \( -name '*.ts' -o -name build.mjs \) -print |
    LC_ALL=C sort | xargs sha256sum | sha256sum | cut -d ' ' -f 1
)

# The driver is bundled into guest/node/built/, which is committed, so only changing it needs npm.
build_node_driver() {
  [[ $(node_driver_stamp) != "$(cat guest/node/built/stamp 2>/dev/null)" ]] || return 0
  echo "dev: the Node driver's source changed, so bundling it" >&2
  install_packages_of guest/node
  (cd guest/node && node build.mjs) || return
  node_driver_stamp >guest/node/built/stamp
}

setup_node() {
  install_typescript
  install_jest
}
