import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { build, type Plugin } from "vite";
import { defineConfig } from "vitest/config";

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
      build: { lib: { ...lib, formats: ["iife"] }, emptyOutDir: false, reportCompressedSize: false },
    });
  },
};

// public/.keep is copied to dist, where go:embed needs at least one file.
export default defineConfig({
  plugins: [react(), tailwindcss(), tourPage],
  resolve: { tsconfigPaths: true },
  logLevel: "warn",
  worker: { format: "es" },
  build: {
    // The content security policy allows no data: fonts.
    assetsInlineLimit: 0,
    // The files come from the program itself, not over a network.
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
  },
  test: { include: ["src/**/*.test.ts"] },
});
