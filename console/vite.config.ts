import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

export default defineConfig({
  // So that one build works under any path. The service writes that path into the page.
  base: './',
  resolve: { alias: { '@toolyard/sdk': fileURLToPath(new URL('../sdk/src/index.ts', import.meta.url)) } },
  build: {
    chunkSizeWarningLimit: 800,
    // The libraries' "use client" lines mean nothing without server components.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  // For `npx vite console`, beside a running service.
  server: { proxy: { '/public': process.env.TOOLYARD_URL ?? 'http://127.0.0.1:3000' } },
});
