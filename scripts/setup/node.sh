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

setup_node() {
  install_typescript
}
