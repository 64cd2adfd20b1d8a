import { writeFileSync } from "node:fs";
import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { build, type Plugin } from "vite";
import { defineConfig } from "vitest/config";

/** The folders of the npm packages that reach the bundle, and Shiki's grammars. Tailwind's styles are no module. */
const bundled = new Set(["node_modules/tailwindcss"]);

/** Vite's own list of licences leaves out workers and fonts. */
const notePackages: Plugin = {
  name: "note-packages",
  generateBundle(_, bundle) {
    for (const file of Object.values(bundle)) {
      for (const source of file.type === "chunk" ? file.moduleIds : file.originalFileNames) {
        const folder = source.replaceAll("\\", "/").match(/node_modules\/(.*\/node_modules\/)?(@[^/]+\/)?[^/]+/);
        if (folder) bundled.add(folder[0]);
        const grammar = source.replaceAll("\\", "/").match(/@shikijs\/langs\/dist\/(.+)\.mjs$/);
        if (grammar) bundled.add(`grammar:${grammar[1]}`);
      }
    }
  },
};

/** Writes the list that build/notices reads, once everything is built. */
const listPackages: Plugin = {
  name: "list-packages",
  apply: "build",
  closeBundle: { sequential: true, handler: () => writeFileSync("dist/packages.txt", [...bundled].sort().join("\n")) },
};

/** Builds tour-page.js, the one file that Go runs in a previewed page to show a tour there. */
const tourPage: Plugin = {
  name: "tour-page",
  apply: "build",
  async closeBundle() {
    const lib = { entry: "src/lib/tour/page.ts", name: "tour", fileName: () => "tour-page.js" };
    await build({
      configFile: false,
      logLevel: "warn",
      publicDir: false,
      plugins: [notePackages],
      build: { lib: { ...lib, formats: ["iife"] }, emptyOutDir: false, reportCompressedSize: false },
    });
  },
};

// public/.keep is copied to dist, where go:embed needs at least one file.
export default defineConfig({
  plugins: [react(), tailwindcss(), notePackages, tourPage, listPackages],
  resolve: { tsconfigPaths: true },
  logLevel: "warn",
  worker: { format: "es", plugins: () => [notePackages] },
  build: {
    // The content security policy allows no data: fonts.
    assetsInlineLimit: 0,
    // The files come from the program itself, not over a network.
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
  },
  test: { include: ["src/**/*.test.ts"] },
});
