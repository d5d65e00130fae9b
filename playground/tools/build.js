// Fills site/sweep2d with the JavaScript package, and site/manual with the manual as web pages.

import { execSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const PACKAGE = "../bindings/js";

for (const cwd of [".", PACKAGE]) {
  if (!existsSync(`${cwd}/node_modules`)) execSync("npm ci --no-audit --no-fund", { cwd, stdio: "inherit" });
}
execSync("npm run --silent build", { cwd: PACKAGE, stdio: "inherit" });

for (const folder of ["site/sweep2d", "site/manual"]) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
}
for (const name of readdirSync(`${PACKAGE}/dist`).filter((name) => /^(scenes|chunk)/.test(name))) {
  cpSync(`${PACKAGE}/dist/${name}`, `site/sweep2d/${name}`);
}

const [{ marked }, { gfmHeadingId }] = await Promise.all([import("marked"), import("marked-gfm-heading-id")]);
marked.use(gfmHeadingId());
cpSync("../docs/images", "site/manual/images", { recursive: true });
const pages = readdirSync("../docs").filter((name) => name.endsWith(".md"));
for (const path of ["../README.md", ...pages.map((name) => `../docs/${name}`)]) {
  const body = marked
    .parse(readFileSync(path, "utf8"), { async: false })
    .replace(/<a href="\.\.\/(?!README)[^"]*">(.*?)<\/a>/gs, "$1") // The site has no source code to link to.
    .replace(/ (href|src)="(docs|\.\.)\//g, ' $1="')
    .replace(/ href="([\w-]+)\.md/g, ' href="$1.html');
  const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8" />
<meta name="viewport" content="width=device-width, initial-scale=1" />
<title>sweep2d manual</title>
<link rel="icon" href="../icon.svg" />
<link rel="stylesheet" href="../manual.css" />
<nav><a href="../index.html">Playground</a> · <a href="README.html">Manual</a></nav>
${body}</html>
`;
  writeFileSync(`site/manual/${basename(path, ".md")}.html`, page);
}
